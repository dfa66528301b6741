tilesim_test(sfpu tilesim_sfpu)
