"""Killed runs, full disks, and runs that share a folder."""

import fcntl
import json
import os
import signal
import time

import numpy as np
from runs import RunTest, copy_job, names_in


class Interruptions(RunTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.write_job(copy_job())

    def use_empty_cache(self):
        self.environment["TILESIM_CACHE_DIR"] = str(self.folder / "cache")
        return self.folder / "cache"

    def kill_once(self, condition, *arguments):
        process = self.start(*arguments)
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGKILL)
        self.finish(process, -signal.SIGKILL)

    def assert_whole(self, fills=(1.5,)):
        report = json.loads((self.out / "report.json").read_text())
        self.assertEqual(names_in(self.out), sorted(report["files"]))
        self.assertIn(np.unique(np.load(self.out / "out.npy")).tolist(), [[fill] for fill in fills])
        return report

    def test_the_next_compile_clears_up_after_a_killed_one(self):
        cache = self.use_empty_cache()
        (self.temporary / "tilesim-master").mkdir()
        self.kill_once(lambda: any(self.temporary.glob("*/*.s")), "run", "job.json")
        self.assertGreater(len(names_in(self.temporary)), 1)
        self.run_job(0)
        self.assert_whole()
        self.assertEqual(names_in(self.temporary), ["tilesim-master"])
        self.assertEqual(list(cache.glob("*.draft")), [])

    def test_a_run_killed_while_it_traces_leaves_no_result_and_the_next_clears_up(self):
        self.run_job(0)
        self.write_job(copy_job(tiles=20000), "long.json")
        self.kill_once((self.out / "trace.jsonl.partial").exists, "run", "long.json", "--trace", "json,vcd")
        self.assertEqual([name for name in names_in(self.out) if not name.endswith(".partial")], [])
        (self.out / ".out.npy.draft").write_text("as a writer that is killed leaves it")
        self.run_job(0)
        self.assert_whole()

    def test_a_full_disk_leaves_no_part_of_a_file(self):
        self.run_job(0)
        self.assertIn("out.npy: cannot write it", self.run_job(2, file_size=10_000))
        self.assertEqual(names_in(self.out), [])
        self.assertIn("trace.jsonl: cannot write it", self.run_job(2, "--trace", "json", file_size=30_000))
        self.assert_whole()

    def test_runs_that_share_a_cache_and_a_folder_all_pass_and_leave_one_result(self):
        cache = self.use_empty_cache()
        for tiles in (1, 2, 3):
            self.write_job(copy_job(tiles, fill=tiles), f"{tiles}.json")
        for process in [self.start("run", f"{tiles}.json", "--trace", "json") for tiles in (1, 2, 3)]:
            self.finish(process, 0)
        report = self.assert_whole(fills=(1, 2, 3))
        self.assertIn(f"{np.load(self.out / 'out.npy')[0, 0]:.0f}.json", report["job"])
        self.finish(self.start("diff", "out/trace.jsonl", "out/trace.jsonl"), 0)
        self.assertNotIn("compiling", self.run_job(0))
        self.assertEqual(list(cache.glob("*.draft")) + names_in(self.temporary), [])

    def test_a_killed_suite_keeps_its_baseline_and_the_next_clears_up(self):
        suite = ["test", "job.json", "--update-baselines", "--out", "out", "--junit", "out/junit.xml"]
        self.finish(self.start(*suite), 0)
        results = names_in(self.out)
        baseline = (self.folder / "baseline.jsonl").read_text()
        self.write_job(copy_job(tiles=100000))
        for _ in range(2):
            drafts = set(self.out.glob("*.partial"))
            self.kill_once(lambda drafts=drafts: set(self.out.glob("*.partial")) - drafts, *suite)
        self.assertEqual((self.folder / "baseline.jsonl").read_text(), baseline)
        self.write_job(copy_job())
        (self.folder / ".baseline.jsonl.draft").write_text("as a writer that is killed leaves it" * 100)
        self.finish(self.start(*suite), 0)
        self.assertEqual((self.folder / "baseline.jsonl").read_text(), baseline)
        self.assertEqual(names_in(self.folder), ["baseline.jsonl", "job.json", "out", "tmp"])
        self.assertEqual((names_in(self.out), names_in(self.temporary)), (results, []))

    def test_a_run_waits_for_the_one_that_holds_its_folder(self):
        self.run_job(0)
        holder = os.open(self.out, os.O_RDONLY)
        fcntl.flock(holder, fcntl.LOCK_EX)
        self.write_job(copy_job(fill=2))
        process = self.start("run", "job.json")
        self.assertIn("waiting for another run", process.stdout.readline())
        self.assert_whole()
        os.close(holder)
        self.finish(process, 0)
        self.assert_whole(fills=(2,))
