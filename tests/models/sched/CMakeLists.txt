tilesim_test(sched tilesim_state)
