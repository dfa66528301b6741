"""The ways to run a job, and which two of them each column of the benchmark compares."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import tilesim
from jobs import RunError, timed_run

REFUSED = 3  # tilesim's exit code when a peer gives up
NARROW = "Without AVX-512"


@dataclass
class Outcome:
    seconds: dict[str, float]  # of the "simulation" and of the "whole" call
    output: bytes
    cycles: int | None


@dataclass(frozen=True)
class Way:
    run: Callable[[Path], Outcome]
    is_peer: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    ours: Way
    peer: Way | None
    span: str
    share_of_goal: float = 1


def by_command(command: Path, job: Path, peer: Path | None = None, simd: str | None = None) -> Outcome:
    out = job.parent / "out"
    shutil.rmtree(out, ignore_errors=True)
    variables = {"TILESIM_OUT": str(out / "launches")} | ({"TILESIM_SIMD": simd} if simd else {})
    report, seconds = timed_run(command, job, out, ["--peer", str(peer)] if peer else [], variables=variables)
    spans = {"simulation": report["simulation_seconds"], "whole": seconds}
    return Outcome(spans, np.load(out / "out.npy").tobytes(), report["cycles"])


def by_python(file: Path, peer: Path | None = None) -> Outcome:
    job = json.loads(file.read_text())
    for buffer in job["buffers"].values():
        if "input" in buffer:
            buffer["input"] = np.load(file.parent / buffer["input"])
    started = time.perf_counter()
    result = tilesim.run(job, base=file.parent, peer=peer)
    seconds = time.perf_counter() - started
    return Outcome({"whole": seconds}, result.outputs["out"].tobytes(), result.cycles)


def refusal_in(error: Exception) -> str | None:
    if isinstance(error, RunError):
        return error.reason if error.status == REFUSED else None
    return " ".join(str(error).split()) if isinstance(error, tilesim.PeerError) else None


def simd_in_use(command: Path) -> str:
    listed = subprocess.run([command, "--simd"], stdout=subprocess.PIPE, text=True)
    if listed.returncode != 0:
        raise SystemExit(listed.returncode)
    return listed.stdout.split()[0]


def columns_for(command: Path, chip: str, peer: Path | None) -> list[Column]:
    library = command.parents[1] / f"lib/tilesim/{chip}/libtilesim_{chip}.so"
    ours = Way(partial(by_command, command))
    theirs = Way(partial(by_command, command, peer=peer), is_peer=True) if peer else None
    theirs_in_python = Way(partial(by_python, peer=peer), is_peer=True) if peer else None
    columns = [
        Column("Simulation alone", ours, theirs, "simulation"),
        Column("Command", ours, theirs, "whole"),
        Column("Python", Way(by_python), theirs_in_python, "whole"),
        Column("C interface", Way(partial(by_command, command, peer=library)), theirs, "simulation"),
    ]
    if simd_in_use(command).startswith("AVX3"):
        columns.append(Column(NARROW, Way(partial(by_command, command, simd="avx2")), theirs, "simulation", 0.5))
    return columns
