"""Times a small job from start to end, with a warm compile cache and with a cold one."""

import tempfile
import timeit
from pathlib import Path

import tilesim
from jobs import EXAMPLES, timed_run
from usage import run_command

JOB = EXAMPLES / "row-reduce/job.json"
FAILS = 1
WARM_RUNS = 20
WARM_GOAL, COLD_GOAL = 0.03, 2


def within(goal: float, seconds: float) -> str:
    return (f"{seconds * 1e3:.1f} ms" if goal < 1 else f"{seconds:.2f} s") + ("" if seconds < goal else " (over)")


def print_small_job(command: Path, rounds: int, folder: Path) -> None:
    out = folder / "small"

    def seconds(**variables: str) -> float:
        return timed_run(command, JOB, out, [], FAILS, variables)[1]

    cold = min(seconds(TILESIM_CACHE_DIR=tempfile.mkdtemp(dir=folder)) for _ in range(rounds))
    warm = min(seconds() for _ in range(WARM_RUNS))
    in_python = min(timeit.repeat(lambda: tilesim.run(JOB, check=False), number=1, repeat=WARM_RUNS))
    megabytes = run_command([command, "run", JOB, "--out", out], folder, FAILS).peak_megabytes
    print(f"\n`examples/row-reduce` takes {within(WARM_GOAL, warm)} and {megabytes:.0f} MB with a warm compile cache,")
    print(f"{within(WARM_GOAL, in_python)} from Python, and {within(COLD_GOAL, cold)} with a cold cache.")
