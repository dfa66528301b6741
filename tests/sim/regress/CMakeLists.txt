foreach(suite sweeps pool results baselines engines same_as)
    tilesim_command_test(regress ${suite})
endforeach()
