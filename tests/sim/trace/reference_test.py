"""traces/ holds what tilesim writes today. After an intended change, run scripts/refresh-traces."""

import subprocess
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

from readers import FIXED, FOUNDING_JOB, ROOT, read_events, read_waves, tilesim, validate

TRACES = ROOT / "traces"
STALE = "differs from the reference; if that is intended, run scripts/refresh-traces"


def untimed(path: Path) -> dict[tuple, list[dict]]:
    """Each thread's instructions, row writes and findings, without what depends on the RISC-V compiler."""
    streams = defaultdict(list)
    for event in read_events(path):
        if event["event"] in ("instruction", "dst", "srca", "srcb", "finding"):
            kept = {key: value for key, value in event.items() if key not in ("cycle", "pc", "source", "api_call")}
            streams[event.get("thread"), event["event"]].append(kept)
    return streams


class ReferenceTraces(unittest.TestCase):
    def check(self, name, settings, status):
        reference = TRACES / name
        validate(read_events(reference / "trace.jsonl"))
        compiler = subprocess.check_output(["riscv64-unknown-elf-g++", "-dumpfullversion"], text=True)
        with tempfile.TemporaryDirectory() as folder:
            fresh = Path(folder)
            result = tilesim(FOUNDING_JOB, fresh, *(TRACES / "options.txt").read_text().split(), *settings)
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
            self.assertTrue(untimed(fresh / "trace.jsonl") == untimed(reference / "trace.jsonl"), f"{name} {STALE}")
            self.assertEqual(set(read_waves(fresh / "trace.vcd")), set(read_waves(reference / "trace.vcd")))
            # Another compiler gives other RISC-V code, and so other cycles.
            if compiler == (TRACES / "compiler.txt").read_text():
                for file in ("trace.jsonl", "trace.vcd", "trace.gtkw"):
                    same = (fresh / file).read_bytes() == (reference / file).read_bytes()
                    self.assertTrue(same, f"{name}/{file} {STALE}")
        return {event["rule"] for event in read_events(reference / "trace.jsonl") if event.get("severity") == "error"}

    def test_broken(self):
        self.assertEqual(self.check("broken", [], 1), {"TEN-4245"})

    def test_fixed(self):
        self.assertEqual(self.check("fixed", FIXED, 0), set())
