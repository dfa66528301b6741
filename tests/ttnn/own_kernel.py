"""A user's program: it runs the data-movement kernel in the file that it is given, on one core."""

import sys

import torch
import ttnn

device = ttnn.open_device(device_id=0)
print("grid", device.core_grid.x, device.core_grid.y)
core = ttnn.CoreCoord(0, 0)
kernel = ttnn.KernelDescriptor(
    kernel_source=sys.argv[1],
    core_ranges=ttnn.CoreRangeSet([ttnn.CoreRange(core, core)]),
    compile_time_args=[],
    runtime_args=[[[]]],
    config=ttnn.ReaderConfigDescriptor(),
)
tensor = ttnn.from_torch(torch.ones(32, 32), layout=ttnn.TILE_LAYOUT, device=device)
ttnn.generic_op([tensor, tensor], ttnn.ProgramDescriptor(kernels=[kernel], semaphores=[], cbs=[]))
print("finished")
