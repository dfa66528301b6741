"""Runs `tilesim run` on the kernel with the mistakes, and on the examples."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "examples"
KERNEL = HERE / "kernels" / "mistakes.cpp"


def run(job, *words):
    """The report, with what the command printed on one line as "text"."""
    with tempfile.TemporaryDirectory() as out:
        done = subprocess.run([os.environ["TILESIM"], "run", job, "--out", out, *words], capture_output=True, text=True)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(Path(out, "report.json").read_text()) | {"text": " ".join(done.stdout.split())}


def run_mistake(name, *words):
    return run(KERNEL.with_suffix(".json"), "--set", f"compute.defines.MISTAKE={name}", *words)


def run_field_bug(name, *words):
    return run(EXAMPLES / "field-bugs" / name / "wrong.json", *words)


def code_at(entry):
    source = entry["source"]
    return Path(source["file"]).read_text().splitlines()[source["line"] - 1]
