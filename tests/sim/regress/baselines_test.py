"""Recorded output bits and cycles."""

import json
import subprocess

from suites import TILESIM, SuiteTest, repeats, swept


class Baselines(SuiteTest):
    def setUp(self):
        super().setUp()
        self.baseline = self.folder / "jobs/copy.baseline.jsonl"
        self.write_job(4)

    def write_job(self, cases, fill=1):
        job = swept(repeats(cases))
        job["buffers"]["a"]["fill"] = fill
        del job["buffers"]["out"]["expect"]
        return self.write("copy.job.json", job)

    def entries(self):
        return [json.loads(line) for line in self.baseline.read_text().splitlines()[1:]]

    def test_one_bit_or_one_cycle_is_a_change(self):
        self.suite()
        self.assertFalse(self.baseline.exists())
        self.suite("--update-baselines")
        self.command(TILESIM, "run", "jobs/copy.job.json")
        cycles = self.summary("out/report.json")["cycles"]
        self.assertEqual([entry["cycles"] for entry in self.entries()], [cycles] * 4)
        self.suite()
        self.assertIn("out has other bits", self.suite("--set", f"buffers.a.fill={1 + 2**-7}", code=1))
        self.baseline.write_text(self.baseline.read_text().replace(f":{cycles},", f":{cycles + 1},", 1))
        self.assertIn(f"in place of {cycles + 1:,}", self.suite(code=1))
        self.assertEqual(list(self.outcomes().values()), ["failed", "passed", "passed", "passed"])
        self.suite("--cycle-tolerance", "2")

    def test_an_update_changes_only_what_ran_and_passed(self):
        self.suite("--update-baselines")
        before = self.entries()
        job = self.write_job(3, fill=2)
        self.suite("--update-baselines", "--filter", "n=2")
        after = self.entries()
        self.assertEqual([old == new for old, new in zip(before[:3], after, strict=True)], [True, False, True])
        job.write_text(json.dumps(json.loads(job.read_text()) | {"max_cycles": 1}))
        self.suite("--update-baselines", code=1)
        self.suite("--update-baselines", "--set", "max_cycles=null", code=2)
        self.assertEqual(self.entries(), after)

    def test_a_new_case_is_red_until_recorded(self):
        self.suite("--update-baselines")
        self.write_job(5)
        self.assertIn("not recorded", self.suite(code=1))

    def test_shards_may_update_at_once(self):
        self.write_job(400)
        self.suite("--update-baselines")
        whole = self.baseline.read_text()
        self.baseline.unlink()
        words = [TILESIM, "test", "jobs", "--update-baselines", "--shard"]
        shards = [subprocess.Popen([*words, f"{k}/8"], cwd=self.folder, stdout=subprocess.DEVNULL) for k in range(1, 9)]
        self.assertEqual([shard.wait() for shard in shards], [0] * 8)
        self.assertEqual(self.baseline.read_text(), whole)

    def test_a_baseline_is_read_as_saved_and_refused_if_damaged(self):
        self.suite("--update-baselines")
        head, *lines = self.baseline.read_text().splitlines()
        self.baseline.write_bytes("\r\n".join(["\ufeff" + head, *reversed(lines), "", ""]).encode())
        self.suite()
        for text, line in ((f"{head}\n<<<<<<< HEAD\n", 2), (head.replace("1", "2"), 1), ("", 1)):
            self.baseline.write_text(text)
            self.assertIn(f"copy.baseline.jsonl:{line}: ", self.suite("--update-baselines", code=2))
            self.assertEqual(self.baseline.read_text(), text)

    def test_an_update_that_cannot_be_written_leaves_the_old_baseline(self):
        self.write_job(100)
        self.suite("--update-baselines")
        before = self.baseline.read_text()
        self.write_job(100, fill=2)
        limited = 'trap "" XFSZ; ulimit -f 4; tilesim test jobs --update-baselines --filter n=1]'
        self.assertIn("copy.baseline.jsonl: cannot write", self.command("sh", "-c", limited, code=2))
        self.assertEqual(self.baseline.read_text(), before)
        self.assertEqual(self.files("jobs"), ["copy.baseline.jsonl", "copy.job.json", "ones.npy"])
