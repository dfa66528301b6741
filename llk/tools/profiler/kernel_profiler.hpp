// The device profiler, under its older name.
#pragma once

#include "api/debug/kernel_profiler.hpp"
