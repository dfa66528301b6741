tilesim_command_test(gdb session)
tilesim_command_test(gdb protocol)
