"""Runs the command on tensors and jobs that tests build."""

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

KERNELS = Path(__file__).resolve().parent / "kernels"
ROOT = KERNELS.parents[3]
DIMS = ["row", "column", "scalar"]
ORDERS = ["sequential", "pairwise", "halving", "ternary"]
COPY, TRANSPOSE, SUBTRACT = range(3)


def tilesim(*words):
    return subprocess.run([os.environ["TILESIM"], *map(str, words)], capture_output=True, text=True, check=False)


def reduce(values, op="sum", order="sequential", format="f32", mask=None):
    """What `tilesim reference reduce` saves, or its message."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        np.save(folder / "in.npy", values)
        words = ["--op", op, "--order", order, "--format", format, "--out", folder / "out.npy"]
        if mask is not None:
            np.save(folder / "mask.npy", mask)
            words += ["--mask", folder / "mask.npy"]
        done = tilesim("reference", "reduce", folder / "in.npy", *words)
        assert done.returncode == (0 if (folder / "out.npy").exists() else 2), done.stderr
        return np.load(folder / "out.npy") if done.returncode == 0 else done.stderr


@dataclass
class Outcome:
    code: int
    text: str
    report: dict
    out: np.ndarray

    @property
    def comparison(self):
        return self.report["outputs"]["out"]["comparison"]

    @property
    def diagnosis(self):
        return self.comparison["diagnosis"]

    @property
    def verdict(self):
        assert self.code < 2, self.text
        return "pass" if self.code == 0 else self.diagnosis["verdict"]


def run_file(job, *overrides):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        done = tilesim("run", job, "--out", folder, *(word for each in overrides for word in ("--set", each)))
        if done.returncode > 1:
            return Outcome(done.returncode, done.stderr, {}, np.zeros(0))
        report = json.loads((folder / "report.json").read_text())
        return Outcome(done.returncode, done.stdout, report, np.load(folder / "out.npy"))


def run(job, *overrides):
    """Arrays in the job become files."""
    with tempfile.TemporaryDirectory() as name:

        def save(array):
            path = Path(name) / f"{id(array)}.npy"
            np.save(path, array)
            return str(path)

        (Path(name) / "job.json").write_text(json.dumps({"checks": "none", **job}, default=save))
        return run_file(Path(name) / "job.json", *overrides)


def tiles(extent):
    return -(-extent // 32)


def source(values, shape):
    return {"input": values} if isinstance(values, np.ndarray) else {"random": values, "shape": shape}


def reduce_job(values, op="sum", dim="row", shape=(32, 32), format="Float16_b", wide=False, scale=1, **out):
    """A right job. A column reduction takes one column of tiles."""
    shape = values.shape if isinstance(values, np.ndarray) else shape
    results = tiles(shape[0]) if dim == "row" else 1
    depth = tiles(shape[0]) * tiles(shape[1]) // results
    arguments = [int(op == "max"), DIMS.index(dim), results, depth, 0]
    expect = {"reduce": "x", "op": op, "dim": dim}
    return {
        "compute": {"source": str(KERNELS / "reduce.cpp"), "runtime_args": arguments, "fp32_dest_acc_en": wide},
        "buffers": {
            "x": {"cb": 0, "format": format, **source(values, shape)},
            "scaler": {"cb": 1, "format": format, "shape": [32, 32], "fill": scale},
            "out": {"cb": 16, "format": "Float32" if wide else format, "output": True, "expect": expect, **out},
        },
    }


def tilewise_job(action, a, expect=None, b=None, format="Float16_b", **out):
    count = tiles(a.shape[0]) * tiles(a.shape[1])
    return {
        "compute": {"source": str(KERNELS / "tilewise.cpp"), "runtime_args": [action, count]},
        "buffers": {
            "a": {"cb": 0, "format": format, "input": a},
            "b": {"cb": 1, "format": format, "input": np.zeros_like(a) if b is None else b},
            "out": {"cb": 16, "format": format, "output": True, "shape": a.shape, "expect": expect, **out},
        },
    }


def bfloat16(values):
    """Rounded to nearest even."""
    bits = np.asarray(values, np.float32).view(np.uint32)
    return ((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).astype(np.uint32).view(np.float32)


def uniform(seed, low, high, shape=(32, 32)):
    return bfloat16(np.random.default_rng(seed).uniform(low, high, shape))


def in_column(values):
    tile = np.zeros((len(values), 32), np.float32)
    tile[:, 0] = values
    return tile
