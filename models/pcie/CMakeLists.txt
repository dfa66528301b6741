tilesim_library(pcie tilesim_spec fmt::fmt)
