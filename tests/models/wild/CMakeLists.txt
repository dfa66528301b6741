tilesim_test(wild tilesim_chip)
