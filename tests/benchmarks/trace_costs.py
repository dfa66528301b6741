"""Measures what each trace format adds to a run: scripts/benchmark --traces"""

import argparse
import shutil
from pathlib import Path

import numpy as np
from jobs import run_job, write_example

TRACE_FILES = {"vcd": "trace.vcd", "json": "trace.jsonl", "perfetto": "perfetto.json", "html": "trace.html"}


def print_trace_costs(options: argparse.Namespace, chip: str, folder: Path) -> None:
    print(f"Whole command on {chip}, traced against plain: {options.tiles} tiles, best of {options.rounds} rounds")
    print(f"{'':<8}" + "".join(f"{name:>20}" for name in TRACE_FILES))
    random = np.random.default_rng(options.seed)
    for name in ("copy", "add", "reduce", "matmul"):
        job = write_example(name, options.tiles, chip, folder, random)
        seconds: dict[str, list[float]] = {trace: [] for trace in ["plain", *TRACE_FILES]}
        for _ in range(options.rounds):
            for trace, times in seconds.items():
                shutil.rmtree(folder / trace, ignore_errors=True)
                arguments = [] if trace == "plain" else ["--trace", trace]
                times.append(run_job(options.tilesim, job, folder / trace, arguments).command_seconds)
        ratios = {trace: min(times) / min(seconds["plain"]) for trace, times in seconds.items()}
        sizes = {trace: (folder / trace / file).stat().st_size / 1e6 for trace, file in TRACE_FILES.items()}
        print(f"{name:<8}" + "".join(f"{ratios[trace]:>11.1f}x{size:>5.0f} MB" for trace, size in sizes.items()))
