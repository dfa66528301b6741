"""Writes the fuzzers' first inputs, from the repository's own files, into FOLDER/TARGET/."""

import io
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]


def jobs() -> Iterator[bytes]:
    for folder in ("examples", "tests"):
        for path in sorted((ROOT / folder).rglob("*.json")):
            yield path.read_bytes().replace(b"../../data", b"../data")
    for block in (ROOT / "docs/job.md").read_bytes().split(b"```json")[1:]:
        yield block.partition(b"```")[0].replace(b'"a.npy', b'"x.npy')
    add = (ROOT / "examples/add/job.json").read_bytes()
    yield add + b"\0buffers.*.format=Bfp8_b\0compute.runtime_args.0=7\0trace.cycles=[1,9]\0trace.watch=dst:0-3"
    yield add + b'\0delays={"thread":"math","cycles":3,"instruction":"ELWADD"}\0trace.units=math\0checks=all'


def tensors() -> Iterator[bytes]:
    ramp = np.load(ROOT / "examples/row-reduce/ramp.npy").ravel()[:24].reshape(2, 3, 4)
    for dtype in ("<f2", ">f4", "<f4", "<f8", "g", "i1", ">i2", "<i4", "<i8", "?", "u1", "<u2", ">u4", "<u8"):
        for array, version in ((ramp, (1, 0)), (ramp.T, (2, 0))):
            saved = io.BytesIO()
            np.lib.format.write_array(saved, array.astype(dtype), version)
            yield saved.getvalue()


def programs(scratch: Path) -> Iterator[bytes]:
    command = [
        "riscv64-unknown-elf-g++",
        "-march=rv32im",
        "-mabi=ilp32",
        "-nostdlib",
        "-Wl,-n,-e,0,--no-warn-rwx-segments",
    ]
    for options in (["-O2", "-gdwarf-5"], ["-O2", "-gdwarf-4"], ["-O0", "-g"], ["-O2", "-g", "-gz"], ["-O2", "-s"]):
        subprocess.run([*command, *options, ROOT / "tests/fuzzers/kernels/seed.cpp", "-o", scratch], check=True)
        yield scratch.read_bytes()
    scratch.unlink()


def traces() -> Iterator[bytes]:
    """Pairs of short traces: the same stretch of both reference traces, and one event of each kind."""
    both = [(ROOT / "traces" / name / "trace.jsonl").read_bytes().splitlines(True) for name in ("broken", "fixed")]
    for start in range(1, len(both[1]) - 13, 12):
        yield b"\0".join(b"".join([lines[0], *lines[start : start + 12], lines[-1]]) for lines in both)
    yield b"".join({json.loads(line)["event"]: line for line in both[0]}.values())


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    elves = list(programs(folder / "seed.elf"))
    words = [elves[0][start : start + 64] for start in range(0, 512, 64)]
    seeds = {"job": jobs(), "tensor": tensors(), "elf": iter(elves), "trace": traces(), "instruction": iter(words)}
    for target, inputs in seeds.items():
        (folder / target).mkdir(exist_ok=True)
        for number, data in enumerate(inputs):
            (folder / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    main()
