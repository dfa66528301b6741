"""Crashes, hangs, signals, and kernels that several workers want at once."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

from suites import TILESIM, SuiteTest, copy_job, repeats, swept

# A compiler that logs its calls, and takes a define as its cue to kill its worker or to stall.
COMPILER = """#!/bin/sh
echo "$*" >> {folder}/calls
case "$*" in
*TRISC_MATH*CRASH*) kill -SEGV $PPID; exit 1 ;;
*TRISC_MATH*STALL*) echo $$ $PPID > {folder}/pids.new; mv {folder}/pids.new {folder}/pids; exec sleep 600 ;;
*CRASH* | *STALL*) exit 1 ;;
esac
exec {compiler} "$@"
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Pool(SuiteTest):
    def setUp(self):
        super().setUp()
        compiler = self.folder / "compiler"
        compiler.write_text(COMPILER.format(folder=self.folder, compiler=shutil.which("riscv64-unknown-elf-g++")))
        compiler.chmod(0o755)
        (self.folder / "tmp").mkdir()
        self.environment |= {
            "TILESIM_CXX": str(compiler),
            "TILESIM_CACHE_DIR": str(self.folder / "cache"),
            "TMPDIR": str(self.folder / "tmp"),
        }

    def wait_until(self, condition):
        for _ in range(6000):
            if condition():
                return
            time.sleep(0.02)
        self.fail("it never happened")

    def compiles(self):
        return sum(" -MD " in line for line in (self.folder / "calls").read_text().splitlines())

    def test_each_program_is_compiled_once(self):
        self.write("job.json", swept(repeats(4) | {"compute.math_fidelity": ["LoFi", "HiFi4"]}))
        self.suite("--jobs", "8")
        self.assertEqual(self.compiles(), 2 + 2 * 3)  # the data movers are shared

    def test_a_worker_tries_a_broken_kernel_once(self):
        self.write("kernel.cpp", "#error not yet\n")
        self.write("job.json", swept({"compute.source": ["kernel.cpp"]} | repeats(5)))
        self.suite("--jobs", "1", code=2)
        self.assertEqual(["not yet" in case["details"] for case in self.summary()["cases"]], [True] * 5)
        self.assertEqual(self.compiles(), 5)

    def test_a_crash_costs_one_case(self):
        self.write("job.json", swept(repeats(2) | {"compute.defines.CRASH": [1, None]}))
        self.assertIn("signal 11", self.suite("--jobs", "1", code=3))
        self.assertEqual(list(self.outcomes().values()), ["crashed", "passed"] * 2)
        self.assertEqual(self.files("tmp"), [])

    def test_a_case_that_takes_too_long_is_stopped(self):
        self.write("spin.cpp", "void kernel_main() { for (volatile long long i = 0; i < 1LL << 50;) { i = i + 1; } }")
        spin = self.write("a.job.json", copy_job(max_cycles=10**15, compute={"source": "spin.cpp"}))
        quick = self.write("b.job.json", copy_job())
        self.command(TILESIM, "run", spin, "--set", "max_cycles=1000", code=1)  # compiling must not use up the time
        self.command(TILESIM, "run", quick)
        self.suite("--jobs", "1", "--timeout", "3", code=1)
        self.assertEqual(self.outcomes(), {"a.job.json": "timed_out", "b.job.json": "passed"})

    def test_a_signal_leaves_no_process_and_no_part_of_a_file(self):
        self.write("job.json", swept({"compute.defines.STALL": [1]}))
        pids = self.folder / "pids"
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            with self.subTest(number.name):
                pids.unlink(missing_ok=True)
                suite = subprocess.Popen(
                    [TILESIM, "test", "jobs", "--junit", "out/junit.xml"],
                    cwd=self.folder,
                    env=self.environment,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
                self.addCleanup(suite.kill)
                self.wait_until(pids.exists)
                os.kill(suite.pid, number)
                self.assertEqual(suite.wait(120), -number)
                if number == signal.SIGKILL:
                    self.wait_until(lambda: not any(map(is_running, pids.read_text().split())))
                    self.assertFalse((self.folder / "out/test/summary.json").exists())
                else:
                    self.assertFalse(any(map(is_running, pids.read_text().split())))
                    self.assertEqual((self.files("out"), self.files("tmp")), (["test"], []))
