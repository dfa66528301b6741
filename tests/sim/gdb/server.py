"""Runs jobs with and without `--gdb`."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
PROBE_JOB = HERE / "job.json"


def results(out: Path) -> dict:
    """All that a run leaves, but for its wall time."""
    files = {path.name: path.read_bytes() for path in out.iterdir()}
    report = json.loads(files.pop("report.json"))
    return files | {key: value for key, value in report.items() if "seconds" not in key}


class ServerTest(unittest.TestCase):
    def folder(self) -> Path:
        folder = Path(tempfile.mkdtemp(prefix="it's <here> "))
        self.addCleanup(shutil.rmtree, folder)
        return folder

    def run_plainly(self, job: Path, *arguments: str) -> subprocess.CompletedProcess:
        self.plain = self.folder()
        command = [os.environ["TILESIM"], "run", job, "--out", self.plain, *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    def start(self, job: Path, *arguments: str) -> None:
        self.out = self.folder()
        command = [os.environ["TILESIM"], "run", job, "--out", self.out, "--gdb", "0", "--quiet", *arguments]
        self.server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(self.server.kill)
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.server.stdout.readline())[1])
        self.gdb_command = self.server.stdout.readline()

    def debug(self, job: Path, commands: list[str], *arguments: str) -> str:
        """Runs the command that the server prints, and returns what GDB says."""
        self.start(job, *arguments)
        shell = ["sh", "-c", self.gdb_command.strip() + ' -nx -batch "$@"', "sh"]
        options = [word for command in commands for word in ("-ex", command)]
        # GDB dumps core in its working folder on an internal error, whatever the limit on such files.
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        gdb = subprocess.run(shell + options, cwd=self.folder(), timeout=120, **output)
        self.assertNotIn("A problem internal to GDB", gdb.stdout)
        self.server.communicate(timeout=120)
        return gdb.stdout
