tilesim_test(llk tilesim_llk_cases)
