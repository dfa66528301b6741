// The device profiler: DeviceZoneScopedN and its kin.
#pragma once

#include "firmware/zones.h"
