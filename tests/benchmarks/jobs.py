"""Writes jobs with new random data, and times runs of them."""

import json
import os
import subprocess
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
TILE = 32


class RunError(Exception):
    def __init__(self, job: Path, result: subprocess.CompletedProcess[str]) -> None:
        super().__init__(f"{job}: exit code {result.returncode}\n{result.stdout}{result.stderr}")
        self.status = result.returncode
        self.reason = " ".join(result.stderr.split())


def timed_run(
    tilesim: Path,
    job: Path,
    out: Path,
    arguments: list[str],
    expected_status: int = 0,
    variables: dict[str, str] | None = None,
) -> tuple[dict, float]:
    """The report and the wall time of `tilesim run`."""
    command = [tilesim, "run", job, "--out", out, "--quiet", *arguments]
    environment = os.environ | (variables or {})
    started = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    seconds = time.perf_counter() - started
    if result.returncode != expected_status:
        raise RunError(job, result)
    return json.loads((out / "report.json").read_text()), seconds


def save_job(job: dict, folder: Path) -> Path:
    (folder / "job.json").write_text(json.dumps(job))
    return folder / "job.json"


def save_normal(file: Path, shape: list[int], random: np.random.Generator) -> str:
    np.save(file, random.standard_normal(shape, dtype=np.float32))
    return file.name


def write_example(name: str, tiles: int, chip: str, folder: Path, random: np.random.Generator) -> Path:
    """The example's job, with `tiles` tiles of new data in each input."""
    example = EXAMPLES / name
    job = json.loads((example / "job.json").read_text()) | {"chip": chip}
    job["compute"] |= {"source": str(example / job["compute"]["source"]), "runtime_args": [tiles]}
    shape = [tiles * TILE, TILE]
    for key, buffer in job["buffers"].items():
        if "input" in buffer:
            buffer["input"] = save_normal(folder / f"{key}.npy", shape, random)
        elif buffer.get("output"):
            buffer |= {"shape": shape, "expect": None}
    return save_job(job, folder)
