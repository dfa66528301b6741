tilesim_library(pcie tilesim_events fmt::fmt)
