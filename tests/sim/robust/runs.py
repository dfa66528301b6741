"""Runs the command in a folder of its own, under limits."""

import json
import os
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
MIB = 1 << 20


def copy_job(tiles=4, fill=1.5):
    buffer = {"format": "Float16_b", "shape": [32 * tiles, 32]}
    return {
        "compute": {"source": str(EXAMPLES / "copy/kernel.cpp"), "runtime_args": [tiles]},
        "buffers": {"a": {"cb": 0, "fill": fill, **buffer}, "out": {"cb": 16, "output": True, **buffer}},
    }


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


class RunTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.temporary = self.folder / "tmp"
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary)}

    def write_job(self, job, name="job.json"):
        (self.folder / name).write_text(json.dumps(job))

    def start(self, *arguments, memory=None, file_size=None):
        def limit():
            for kind, value in ((resource.RLIMIT_AS, memory), (resource.RLIMIT_FSIZE, file_size)):
                if value is not None:
                    resource.setrlimit(kind, (value, value))

        return subprocess.Popen(
            [os.environ["TILESIM"], *arguments],
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            preexec_fn=limit,
            start_new_session=True,
        )

    def finish(self, process, *codes):
        output = process.communicate()[0]
        self.assertIn(process.returncode, codes, output)
        return output

    def run_job(self, code, *arguments, **limits):
        return self.finish(self.start("run", "job.json", *arguments, **limits), code)
