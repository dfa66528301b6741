tilesim_test(robust tilesim_run)
tilesim_command_test(robust limits)
tilesim_command_test(robust interruptions)
tilesim_command_test(robust scribble)
