"""A folder of jobs, and `tilesim test` as a user runs it there."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
TILESIM = os.environ["TILESIM"]


def copy_job(**keys):
    """Copies one tile of ones. It fails with another fill, and hangs if told to copy two."""
    buffers = {
        "a": {"cb": 0, "format": "Float16_b", "shape": [32, 32], "fill": 1},
        "out": {"cb": 16, "format": "Float16_b", "shape": [32, 32], "output": True, "expect": "ones.npy"},
    }
    compute = {"source": str(ROOT / "examples/copy/kernel.cpp"), "runtime_args": [1]}
    return {"compute": compute, "buffers": buffers, **keys}


def swept(axes, **keys):
    return copy_job(sweep={"axes": axes, **keys})


def repeats(count):
    return {"n": {"set": "description", "from": 1, "to": count}}


class SuiteTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.environment = {**os.environ, "PATH": f"{Path(TILESIM).parent}:{os.environ['PATH']}"}

    def write(self, name, job):
        path = self.folder / "jobs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(job if isinstance(job, str) else json.dumps(job, indent=1))
        np.save(path.parent / "ones.npy", np.ones((32, 32), np.float32))
        return path

    def command(self, *words, code=0):
        done = subprocess.run(words, cwd=self.folder, env=self.environment, capture_output=True, timeout=300)
        text = (done.stdout + done.stderr).decode(errors="replace")
        self.assertEqual(done.returncode, code, text)
        return text

    def suite(self, *options, code=0):
        return self.command(TILESIM, "test", "jobs", *options, code=code)

    def summary(self, name="out/test/summary.json"):
        return json.loads((self.folder / name).read_text())

    def outcomes(self):
        return {case["name"]: case["outcome"] for case in self.summary()["cases"]}

    def files(self, below):
        return sorted(str(path.relative_to(self.folder / below)) for path in (self.folder / below).rglob("*"))
