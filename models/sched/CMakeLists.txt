tilesim_library(sched tilesim_events)
