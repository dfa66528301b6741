"""Times matmuls of tt-metal's GEMM report on a whole chip, and prints card, model and error.

scripts/with-ttnn --chip wormhole python tests/accuracy/gemm.py [ID...]
"""

import argparse
import csv
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import torch
import ttnn

TILE = 32
CYCLES_PER_TILE = {"LoFi": 16, "HiFi2": 32, "HiFi4": 64}


@dataclass(frozen=True)
class Matmul:
    m: int
    k: int
    n: int
    dtype: ttnn.DataType
    fidelity: str
    subblock: tuple[int, int]
    card: float  # percent utilisation; docs/accuracy.md says how each was timed
    grid: tuple[int, int] = (8, 8)
    sharded: bool = True  # the left operand and the result lie in L1

    @property
    def ideal_cycles(self) -> float:
        return self.m * self.k * self.n / TILE**3 * CYCLES_PER_TILE[self.fidelity] / (self.grid[0] * self.grid[1])


ROWS = {
    "wormhole_b0": {
        "S56": Matmul(2048, 2048, 3072, ttnn.bfloat16, "HiFi4", (1, 6), 90.24),
        "G1": Matmul(1024, 1024, 1024, ttnn.bfloat16, "HiFi4", (1, 4), 78.45),
        "G2": Matmul(1024, 2048, 2048, ttnn.bfloat16, "HiFi2", (1, 8), 57.82),
        "G3": Matmul(1024, 2048, 2048, ttnn.bfloat8_b, "LoFi", (1, 8), 52.89),
        "G4": Matmul(1024, 2048, 2048, ttnn.bfloat4_b, "LoFi", (1, 8), 68.41),
    },
    "blackhole": {
        "S57": Matmul(3840, 4992, 4992, ttnn.bfloat4_b, "LoFi", (4, 2), 78.2, grid=(13, 10), sharded=False),
    },
}


def launch(row: Matmul, device: ttnn.MeshDevice) -> None:
    across, down = row.grid
    left_memory = result_memory = ttnn.DRAM_MEMORY_CONFIG
    if row.sharded:
        cores = ttnn.CoreGrid(x=across, y=down)
        left_memory = ttnn.create_sharded_memory_config((row.m, row.k), cores, ttnn.ShardStrategy.BLOCK)
        result_memory = ttnn.L1_BLOCK_SHARDED_MEMORY_CONFIG
    left, right = (
        ttnn.from_torch(values, dtype=row.dtype, layout=ttnn.TILE_LAYOUT, device=device, memory_config=memory)
        for values, memory in (
            (torch.ones(row.m, row.k), left_memory),
            (torch.randn(row.k, row.n), ttnn.DRAM_MEMORY_CONFIG),
        )
    )
    program = ttnn.MatmulMultiCoreReuseMultiCastProgramConfig(
        compute_with_storage_grid_size=row.grid,
        in0_block_w=row.k // TILE // across,
        out_subblock_h=row.subblock[0],
        out_subblock_w=row.subblock[1],
        per_core_M=row.m // TILE // down,
        per_core_N=row.n // TILE // across,
        transpose_mcast=False,
        fused_activation=None,
    )
    compute = ttnn.WormholeComputeKernelConfig(
        math_fidelity=getattr(ttnn.MathFidelity, row.fidelity), math_approx_mode=True, packer_l1_acc=True
    )
    ttnn.matmul(left, right, program_config=program, memory_config=result_memory, compute_kernel_config=compute)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these rows of the chip")
    ids = parser.parse_args().ids
    # The simulator outlives this program, and writes there to its end.
    reports = os.environ["TILESIM_OUT"] = tempfile.mkdtemp(prefix="tilesim-gemm-")
    device = ttnn.open_device(device_id=0)
    rows = ROWS[device.arch().name.lower()]
    ids = ids or list(rows)
    if not set(ids) <= set(rows):
        ttnn.close_device(device)
        parser.error(f"this chip's rows are {', '.join(rows)}")
    for row_id in ids:
        launch(rows[row_id], device)
    ttnn.close_device(device)
    launches = csv.DictReader(next(Path(reports).glob("*/launches.csv")).read_text().splitlines())
    print(f"{'row':5} {'card':>9} {'model':>9} {'error':>9}")
    for row_id, report in zip(ids, launches, strict=True):
        card, model = 100 * rows[row_id].ideal_cycles / rows[row_id].card, int(report["cycles"])
        print(f"{row_id:5} {card:9.0f} {model:9} {100 * (model / card - 1):+7.1f} %")


if __name__ == "__main__":
    main()
