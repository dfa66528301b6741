tilesim_test(formats tilesim_formats)
