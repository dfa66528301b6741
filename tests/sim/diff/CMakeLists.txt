tilesim_test(diff tilesim_diff)
tilesim_command_test(diff command)
