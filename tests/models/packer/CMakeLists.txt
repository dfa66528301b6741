tilesim_test(packer tilesim_packer)
