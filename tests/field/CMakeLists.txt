tilesim_test(field tilesim_test_jobs)
