tilesim_test(control tilesim_control)
