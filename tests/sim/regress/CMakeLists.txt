foreach(suite sweeps pool results baselines engines)
    tilesim_command_test(regress ${suite})
endforeach()
