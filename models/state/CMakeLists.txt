tilesim_library(state tilesim_sched)
