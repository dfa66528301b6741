"""Measures what each trace format adds to a run, and how the tools grow with its length: scripts/benchmark --traces"""

import argparse
import json
import math
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from jobs import ROOT, write_example
from table import print_header, print_row
from usage import Usage, run_command

TRACE_FILES = {"vcd": "trace.vcd", "json": "trace.jsonl", "perfetto": "perfetto.json", "html": "trace.html"}
FLOAT32 = ["--set=buffers.*.format=Float32", "--set=compute.fp32_dest_acc_en=true"]
# The example, its overrides, and the share of the tiles that keeps its page within the limit.
KERNELS = {
    "Copy": ("copy", [], 1),
    "Add": ("add", [], 1),
    "Row sum": ("reduce", [], 1),
    "Matmul": ("matmul", [], 1),
    "Add, Float32": ("add", FLOAT32, 1),
    "Matmul, Float32, half the tiles": ("matmul", FLOAT32, 0.5),
}
GROWTH = 10
DIFFERS = 1  # the exit code of tilesim diff


def best_of(rounds: int, commands: dict[str, Callable[[], Usage]]) -> dict[str, Usage]:
    """The commands take turns, so that a busy spell of the machine does not fall on one alone."""
    runs = [{name: command() for name, command in commands.items()} for _ in range(rounds)]
    return {
        name: Usage(
            min(run[name].seconds for run in runs),
            min(run[name].processor_seconds for run in runs),
            max(run[name].peak_megabytes for run in runs),
        )
        for name in commands
    }


def into(out: Path, *command: str | Path) -> Callable[[], Usage]:
    """Removing the last run's trace is not counted."""

    def run() -> Usage:
        shutil.rmtree(out, ignore_errors=True)
        return run_command([*command, "--out", out, "--quiet"], out.parent)

    return run


def runs_of(tilesim: Path, job: Path, overrides: list[str]) -> dict[str, Callable[[], Usage]]:
    """A plain run and one for each format, each into the folder of its name."""
    command = [tilesim, "run", job, *overrides]
    runs = {"plain": into(job.with_name("plain"), *command)}
    runs["plain"]()  # fills the compile cache
    return runs | {trace: into(job.with_name(trace), *command, "--trace", trace) for trace in TRACE_FILES}


def print_costs(options: argparse.Namespace, chip: str, folder: Path) -> None:
    print(f"{chip}, {options.tiles} tiles, against a plain run: wall time (processor time), and the trace's size\n")
    print_header(["Kernel", *(f"`{trace}`" for trace in TRACE_FILES)])
    for title, (example, overrides, share) in KERNELS.items():
        tiles = math.ceil(options.tiles * share)
        job = write_example(example, tiles, chip, folder, np.random.default_rng(options.seed))
        best = best_of(options.rounds, runs_of(options.tilesim, job, overrides))
        plain = best["plain"]
        cells = [
            f"{best[trace].seconds / plain.seconds:.1f}x "
            f"({best[trace].processor_seconds / plain.processor_seconds:.1f}x), "
            f"{(folder / trace / file).stat().st_size / 1e6:.0f} MB"
            for trace, file in TRACE_FILES.items()
        ]
        print_row([title, *cells])


def measure_page(page: Path) -> dict[str, Usage]:
    command = [sys.executable, "-B", ROOT / "tests/sim/trace/page_benchmark.py", page]
    found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    seconds = {"Opening the page": found["opening"], "Its slowest key, click or search": max(found["actions"].values())}
    return {name: Usage(time, time, found["peak_megabytes"]) for name, time in seconds.items()}


def measure_tools(options: argparse.Namespace, tiles: int, chip: str, folder: Path) -> dict[str, Usage]:
    tilesim = options.tilesim
    job = write_example("matmul", tiles, chip, folder, np.random.default_rng(options.seed))
    into(folder / "other", tilesim, "run", job, "--trace", "json", "--set", "compute.math_fidelity=HiFi2")()
    commands = {
        "`run`" if trace == "plain" else f"`run --trace {trace}`": run
        for trace, run in runs_of(tilesim, job, []).items()
    }
    commands["`profile`"] = into(folder / "profile", tilesim, "profile", job)
    diff = [tilesim, "diff", folder / "json"]
    commands["`diff` of equal runs"] = lambda: run_command([*diff, folder / "json"], folder)
    commands["`diff` of HiFi4 and HiFi2"] = lambda: run_command([*diff, folder / "other"], folder, DIFFERS)
    return best_of(options.rounds, commands) | measure_page(folder / "html/trace.html")


def print_growth(options: argparse.Namespace, chip: str, folder: Path) -> None:
    tiles = max(options.tiles // GROWTH, 1)
    small = measure_tools(options, tiles, chip, folder)
    large = measure_tools(options, GROWTH * tiles, chip, folder)
    print(f"\n{chip}, a matmul: processor time and peak memory\n")
    print_header(["Command", f"{tiles:,} tiles", f"{GROWTH * tiles:,} tiles", "Growth in time"])
    for name in small:
        both = (small[name], large[name])
        cells = [f"{usage.processor_seconds * 1e3:,.0f} ms, {usage.peak_megabytes:.0f} MB" for usage in both]
        print_row([name, *cells, f"{large[name].processor_seconds / small[name].processor_seconds:.1f}x"])


def print_trace_costs(options: argparse.Namespace, chip: str, folder: Path) -> None:
    print_costs(options, chip, folder)
    print_growth(options, chip, folder)
