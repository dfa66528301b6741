tilesim_test(sfpu tilesim_sfpu tilesim_math)
