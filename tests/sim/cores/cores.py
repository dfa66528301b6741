"""Runs jobs on several cores through the command."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
EXAMPLES = ROOT / "examples"


def whole_numbers(tile_rows, tile_columns=1, seed=0):
    """bfloat16 holds each of them, and the sum of two."""
    return np.random.default_rng(seed).integers(-100, 100, (32 * tile_rows, 32 * tile_columns)).astype(np.float32)


def relay(arguments, tiles="@a.tiles", source="x.npy", shape=None, output="out"):
    """`arguments` has, by core, the value to wait for and the core to write to."""

    def own(awaited, to):
        return [tiles, awaited, *([f"@core({to}).x", f"@core({to}).y"] if to else [0, 0])]

    given = {"from": source[1:]} if source.startswith("@") else {"input": source}
    return {
        "compute": {
            "source": str(HERE / "kernels/relay.cpp"),
            "runtime_args": {cores: own(*each) for cores, each in arguments.items()},
        },
        "buffers": {
            "a": {"cb": 0, "format": "Float16_b", **given},
            output: {"cb": 16, "format": "Float16_b", "output": True, "shape": shape},
        },
    }


def copying(**keys):
    return relay({"all": (0, None)}, **keys)


class CoresTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.out = self.folder / "out"

    def tilesim(self, code, *arguments):
        command = [os.environ["TILESIM"], *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return " ".join((done.stdout + done.stderr).split())

    def run_job(self, job, *arguments, code=0, verb="run", **tensors):
        for name, tensor in tensors.items():
            np.save(self.folder / name, tensor)
        (self.folder / "job.json").write_text(json.dumps(job))
        return self.tilesim(code, verb, "job.json", "--quiet", *arguments)

    def run_relay(self, count, arguments, *options, **keys):
        """Each of the first `count` cores has one tile."""
        self.x = whole_numbers(count)
        job = {"cores": count, "semaphores": [0, 1], **relay(arguments, shape=self.x.shape)}
        return self.run_job(job, *options, x=self.x, **keys)

    def read(self, name):
        return json.loads((self.out / name).read_text())

    def assert_output(self, expected, name="out"):
        np.testing.assert_array_equal(np.load(self.out / f"{name}.npy"), expected)
