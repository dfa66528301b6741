"""The rows of the benchmark. Each writes a job whose output is `out`, and says how much work that is."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from jobs import TILE, save_job, save_normal

KERNELS = Path(__file__).resolve().parent / "kernels"
BLOCK = 2  # tiles across a tensor, and in Dst at a time
MEAN_GOAL = 8


@dataclass(frozen=True)
class TileWork:
    """A function of kernels/blocks.cpp on one core. A Float32 output comes from a 32-bit Dst."""

    title: str
    function: str
    source: str
    result: str
    goal: int = 4
    fidelity: str = "HiFi4"
    scaler: float | None = None

    @property
    def data(self) -> str:
        return self.source if self.source == self.result else f"{self.source} to {self.result}"

    def amount(self, tiles: int, chip: str) -> int:
        return tiles

    def write_job(self, tiles: int, chip: str, folder: Path, random: np.random.Generator) -> Path:
        shape = [tiles // BLOCK * TILE, BLOCK * TILE]
        stream = {"format": self.source, "pages": 3 * BLOCK, "shape": shape}
        buffers = {
            "a": stream | {"cb": 0, "input": save_normal(folder / "a.npy", shape, random)},
            "out": stream | {"cb": 16, "format": self.result, "output": True},
        }
        if self.function in ("matmul", "add", "multiply"):
            buffers["b"] = stream | {"cb": 1, "input": save_normal(folder / "b.npy", shape, random)}
        elif self.scaler:
            buffers["b"] = {"cb": 1, "format": self.result, "pages": 1, "shape": [TILE, TILE], "fill": self.scaler}
        elif self.function in ("tilize", "untilize"):
            buffers["a" if self.function == "tilize" else "out"]["layout"] = "row_major"
        compute = {
            "source": str(KERNELS / "blocks.cpp"),
            "defines": {"WORK": self.function},
            "compile_args": [BLOCK],
            "runtime_args": [tiles],
            "math_fidelity": self.fidelity,
            "fp32_dest_acc_en": self.result == "Float32",
        }
        return save_job({"chip": chip, "compute": compute, "buffers": buffers}, folder)


class IntegerWork:
    """kernels/integers.cpp on all five RISC-V cores of many workers. No firmware runs, so none polls."""

    title = "RISC-V integer code"
    data = "Words"
    goal = 2

    WORKERS = {"blackhole": 100, "wormhole": 80}
    CORES = ("brisc", "trisc0", "trisc1", "trisc2", "ncrisc")
    CODE, PASSES, DONE, WORDS = 0x20000, 0x30000, 0x30100, 0x40000
    TILES_FOR_A_PASS = 256

    def passes(self, tiles: int) -> int:
        return max(1, tiles // self.TILES_FOR_A_PASS)

    def amount(self, tiles: int, chip: str) -> int:
        return self.passes(tiles) * self.WORKERS[chip] * len(self.CORES) * TILE * TILE

    def program(self, index: int, folder: Path) -> str:
        file = folder / f"{self.CORES[index]}.elf"
        if not file.exists():
            symbols = {"passes": self.PASSES, "done": self.DONE + 4 * index, "words": self.WORDS + 4096 * index}
            command = ["riscv64-unknown-elf-g++", "-march=rv32im", "-mabi=ilp32", "-O2", "-ffreestanding", "-nostdlib"]
            command += ["-fno-exceptions", "-msmall-data-limit=0", f"-Wl,-n,-Ttext={self.CODE + 0x1000 * index:#x}"]
            command += [f"-Wl,--defsym={name}={address}" for name, address in symbols.items()]
            subprocess.run([*command, KERNELS / "integers.cpp", "-o", file], check=True)
        return file.name

    def write_job(self, tiles: int, chip: str, folder: Path, random: np.random.Generator) -> Path:
        shape = [self.WORKERS[chip] * len(self.CORES) * TILE, TILE]
        np.save(folder / "words.npy", random.integers(0, 2**32, shape, dtype=np.uint32))
        elf = {core: self.program(index, folder) for index, core in enumerate(self.CORES)} | {
            "writes": [{"address": self.PASSES, "words": [self.passes(tiles)]}],
            "done": [{"address": self.DONE + 4 * index, "value": 1} for index in range(len(self.CORES))],
        }
        words = {"address": self.WORDS, "format": "UInt32", "input": "words.npy", "output": True}
        job = {"chip": chip, "cores": self.WORKERS[chip], "translates_coordinates": True}
        return save_job(job | {"elf": elf, "buffers": {"out": words}}, folder)


class TransformerWork:
    """ttnn drives it, so it is no job. ttnn_speed.py measures it."""

    title = "ttnn transformer block"
    data = "Whole grid"
    goal = 8
    case = "large.transformer"


TRANSFORMER = TransformerWork()


def reduction(direction: str, pool: str, source: str, result: str) -> TileWork:
    dim = {"Row": "REDUCE_ROW", "Column": "REDUCE_COL", "Scalar": "REDUCE_SCALAR"}[direction]
    name = {"sum": "SUM", "average": "AVG", "max": "MAX"}[pool]
    scaler = 1 / TILE if pool == "average" else 1  # a scalar reduce applies it twice
    return TileWork(f"{direction} {pool}", f"reduce<PoolType::{name},ReduceDim::{dim}>", source, result, scaler=scaler)


Work = TileWork | IntegerWork

# No matmul takes Float16, where a peer would now and then show the kept difference lane-sum-rounds-once.
WORKLOADS: list[Work] = [
    TileWork("Matmul, HiFi4, 16-bit Dst", "matmul", "Bfp8_b", "Float16_b", goal=15),
    TileWork("Matmul, HiFi4, 32-bit Dst", "matmul", "Float16_b", "Float32", goal=15),
    TileWork("Matmul, LoFi, 16-bit Dst", "matmul", "Float16_b", "Bfp8_b", goal=10, fidelity="LoFi"),
    TileWork("Matmul, LoFi, 32-bit Dst", "matmul", "Float32", "Float32", goal=10, fidelity="LoFi"),
    TileWork("Copy", "copy", "Float16", "Float16"),
    TileWork("Add", "add", "Bfp8_b", "Bfp8_b"),
    TileWork("Multiply", "multiply", "Float32", "Float32"),
    TileWork("Transpose", "transpose", "Float32", "Float32"),
    reduction("Row", "sum", "Float16", "Float16"),
    reduction("Row", "average", "Bfp8_b", "Float16_b"),
    reduction("Row", "max", "Float16_b", "Float16_b"),
    reduction("Column", "sum", "Bfp8_b", "Float16_b"),
    reduction("Column", "average", "Float16_b", "Float16_b"),
    reduction("Column", "max", "Bfp8_b", "Float16_b"),
    reduction("Scalar", "sum", "Float16_b", "Float16_b"),
    reduction("Scalar", "average", "Float16", "Float16"),
    reduction("Scalar", "max", "Bfp8_b", "Float16_b"),
    TileWork("Tilize", "tilize", "Float32", "Float32"),
    TileWork("Untilize", "untilize", "Float16", "Float16"),
    TileWork("Block-float pack", "copy", "Float16_b", "Bfp4_b"),
    TileWork("Block-float unpack", "copy", "Bfp2_b", "Float16_b"),
    TileWork("SFPU exp", "unary<exp_tile_init,exp_tile>", "Float16_b", "Float16_b"),
    TileWork("SFPU floor", "unary<rounding_op_tile_init,floor_tile>", "Float32", "Float32"),
    TileWork("SFPU leaky ReLU", "own<functions::leaky_relu>", "Float16_b", "Float16_b"),
    TileWork("SFPU hardswish", "own<functions::hardswish>", "Bfp8_b", "Float16_b"),
    TileWork("SFPU rsqrt", "own<functions::rsqrt>", "Float32", "Float32"),
    IntegerWork(),
]
