tilesim_test(math tilesim_math)
