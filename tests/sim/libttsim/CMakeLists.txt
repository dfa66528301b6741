tilesim_command_test(libttsim pcie)
tilesim_command_test(libttsim process)
tilesim_command_test(libttsim descriptor)
