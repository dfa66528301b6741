"""What a case is: seeded inputs, a ttnn call, the same in torch, and how far apart the two may be."""

import os
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import torch
import ttnn

# Each is a fraction of an element's size plus the typical element's.
EXACT = 0.0
FLOAT32 = 2e-6
ROUNDED = 2**-7  # one step of bfloat16
CLOSE = 0.02  # a few roundings, or a sum of rounded terms
ROUGH = 0.05  # a function that the vendor approximates, or a block format

HOST_TYPES = {ttnn.float32: torch.float32, ttnn.int32: torch.int32, ttnn.uint32: torch.int32, ttnn.uint16: torch.int16}


@dataclass(frozen=True)
class Input:
    shape: tuple = (1, 2, 64, 96)
    low: float = -2
    high: float = 2
    dtype: object = ttnn.bfloat16
    layout: object = ttnn.TILE_LAYOUT
    memory: object = ttnn.DRAM_MEMORY_CONFIG
    whole: bool = False  # so that equal values occur

    def draw(self, generator):
        values = self.low + (self.high - self.low) * torch.rand(self.shape, generator=generator, dtype=torch.float64)
        return (values.round() if self.whole else values).to(HOST_TYPES.get(self.dtype, torch.bfloat16))

    def upload(self, values, device):
        return ttnn.from_torch(values, dtype=self.dtype, layout=self.layout, device=device, memory_config=self.memory)


@dataclass(frozen=True)
class Case:
    name: str
    operation: Callable
    reference: Callable
    inputs: list
    tolerance: float

    def values(self):
        seed = zlib.crc32((self.name + os.environ.get("CASE_SEED", "")).encode())  # the benchmark sets it
        generator = torch.Generator().manual_seed(seed)
        return [each.draw(generator) for each in self.inputs]

    def upload(self, device):
        return [each.upload(values, device) for each, values in zip(self.inputs, self.values(), strict=True)]

    def run(self, device):
        result = self.operation(*self.upload(device))
        if result.is_sharded():  # 0.59's slow dispatch reads the tiles of blocks back in the wrong order
            result = ttnn.to_memory_config(result, ttnn.DRAM_MEMORY_CONFIG)
        return ttnn.to_torch(result)

    def expected(self):
        return self.reference(*[each.double() if each.is_floating_point() else each.long() for each in self.values()])


def error_of(actual, expected):
    """The largest error, in the unit of the tolerances. A NaN makes it NaN, which meets none."""
    actual, expected = actual.double(), expected.double()
    return ((actual - expected).abs() / (expected.abs() + expected.square().mean().sqrt())).max().item()


def arithmetic(fidelity=ttnn.MathFidelity.HiFi4, wide_dst=False, sum_in_l1=False):
    return ttnn.WormholeComputeKernelConfig(
        math_fidelity=fidelity, math_approx_mode=False, fp32_dest_acc_en=wide_dst, packer_l1_acc=sum_in_l1
    )


def sharded(shape, strategy, columns, rows):
    return ttnn.create_sharded_memory_config(shape, ttnn.CoreGrid(x=columns, y=rows), strategy)
