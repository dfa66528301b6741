"""Reads traces with outside tools. As a script: `readers.py trace.jsonl`, or `readers.py trace.vcd SIGNAL`."""

import codecs
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[3]
FOUNDING_JOB = ROOT / "examples/row-reduce/job.json"
FIXED = ["--set", "compute.defines.LLK_FIXED_ROW_REDUCE=1"]
VALIDATOR = jsonschema.Draft202012Validator(json.loads((ROOT / "traces/trace.schema.json").read_text()))


def tilesim(job: Path, out: Path, *arguments: str) -> subprocess.CompletedProcess:
    command = [os.environ["TILESIM"], "run", job, "--out", out, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


class JobRuns(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.scratch)

    @classmethod
    def run_job(cls, *arguments, job=FOUNDING_JOB, status=1):
        out = Path(tempfile.mkdtemp(dir=cls.scratch))
        result = tilesim(job, out, *arguments)
        assert result.returncode == status, result.stdout + result.stderr
        return out


def read_events(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def validate(events: list[dict]) -> None:
    # The validator is slow, so it sees one event of each shape.
    def shape(event: dict) -> tuple:
        return tuple(
            (key, value if key in ("event", "reason", "core") else type(value)) for key, value in event.items()
        )

    for event in {shape(event): event for event in events}.values():
        VALIDATOR.validate(event)


def read_waves(path: Path) -> dict[str, list[tuple[int, str]]]:
    """Each signal's changes, by its name below the top scope, after a round trip through GTKWave's converters."""
    with tempfile.TemporaryDirectory() as folder:
        fst = Path(folder, "trace.fst")
        converted = subprocess.run(["vcd2fst", path, fst], capture_output=True, check=True)
        assert not converted.stderr, converted.stderr
        lines = subprocess.run(["fst2vcd", fst], capture_output=True, check=True, text=True).stdout.splitlines()
    waves, by_code, scopes, now = {}, {}, [], 0
    definitions = lines.index("$enddefinitions $end")
    for words in filter(None, map(str.split, lines[:definitions])):
        if words[0] == "$scope":
            scopes.append(words[2])
        elif words[0] == "$upscope":
            scopes.pop()
        elif words[0] == "$var":
            by_code[words[3]] = waves[".".join([*scopes[1:], words[4]])] = []
    for line in lines[definitions:]:
        if line[0] == "#":
            now = int(line[1:])
        elif line[0] in "01":
            by_code[line[1:]].append((now, line[0]))
        elif line[0] in "bs":
            value, code = line[1:].split(" ")
            by_code[code].append((now, str(int(value, 2)) if line[0] == "b" else unescape(value)))
    return waves


def unescape(token: str) -> str:
    return codecs.decode(token.replace("\\?", "?"), "unicode_escape").encode("latin-1").decode(errors="replace")


def value_at(changes: list[tuple[int, str]], cycle: int) -> str:
    return [value for time, value in changes if time <= cycle][-1]


if __name__ == "__main__":
    if len(sys.argv) == 2:
        validate(read_events(Path(sys.argv[1])))
    else:
        print(json.dumps([f"{cycle} {value}" for cycle, value in read_waves(Path(sys.argv[1]))[sys.argv[2]]]))
