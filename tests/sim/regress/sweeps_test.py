"""Which cases a folder has, and what each one runs."""

import itertools
import json

import numpy as np
from suites import TILESIM, SuiteTest, copy_job, repeats, swept


class Sweeps(SuiteTest):
    def names(self, *options):
        return self.suite("--list", *options).splitlines()

    def test_finds_every_job_once_and_names_it_from_the_folder(self):
        for name in ("job.json", "b/x.job.json", "a/deep/MyJob.JSON", "a/other.json"):
            self.write(name, copy_job())
        (self.folder / "jobs/loop").symlink_to(".")
        names = ["a/deep/MyJob.JSON", "b/x.job.json", "job.json"]
        self.assertEqual(self.names(), names)
        self.assertEqual(self.names(str(self.folder / "jobs/a"), "jobs/job.json"), names)
        self.assertEqual(self.command(TILESIM, "test", "--list", "jobs/a/other.json"), "other.json\n")

    def test_nothing_to_run_is_an_error(self):
        self.assertIn("cannot look for jobs", self.suite(code=2))
        self.write("other.json", copy_job())
        self.assertIn("no *job.json", self.suite(code=2))
        self.write("job.json", copy_job())
        self.assertIn("no case matches", self.suite("--filter", "absent", code=2))

    def test_cases_are_the_product_of_the_axes_less_the_exclusions(self):
        axes = {
            "compute.math_fidelity": ["LoFi", "HiFi4"],
            "shape": {"set": "buffers.*.shape", "values": [[1, 2], [3]]},
        }
        excluded = [{"math_fidelity": "lofi", "n": [2, 3]}, {"shape": "1x2", "n": 1}]
        self.write("job.json", swept(axes | repeats(3), exclude=excluded))
        wanted = [
            f"job.json[math_fidelity={fidelity},shape={shape},n={n}]"
            for fidelity, shape, n in itertools.product(["LoFi", "HiFi4"], ["1x2", "3"], [1, 2, 3])
            if not (fidelity == "LoFi" and n > 1) and (shape, n) != ("1x2", 1)
        ]
        self.assertEqual(self.names(), wanted)
        self.assertEqual(self.names("--filter", "[*hifi4*n=3]", "--filter", "LoFi", "--exclude", "1x2"), wanted[::5])

    def test_overrides_apply_in_order_and_each_failure_replays(self):
        fills = {"values": {"one": {}, "it's two": {"buffers.a.fill": 2}, "three": {"buffers.a.fill": 3}}}
        mend = {"when": {"fill": "three", "n": 2}, "set": {"buffers.a.fill": 1}}
        self.write("my job.json", swept({"fill": fills} | repeats(2), adjust=mend))
        text = self.suite(code=1)
        cases = self.summary()["cases"]
        self.assertEqual([case["outcome"] == "passed" for case in cases], [True, True, False, False, False, True])
        for case, fill in zip(cases[2:5], (2, 2, 3), strict=True):
            self.assertIn(case["replay"], text)
            self.command("sh", "-c", case["replay"], code=1)
            np.testing.assert_array_equal(np.load(self.folder / "out/out.npy"), np.full((32, 32), fill))
        self.suite("--set", "buffers.a.fill=1", "--set", "sweep.axes.n.to=3")
        self.assertEqual(self.summary()["totals"]["passed"], 9)

    def test_other_commands_take_the_job_as_written_or_one_case(self):
        job = self.write("job.json", swept({"buffers.a.fill": [2, 1]} | repeats(2)))
        self.assertIn("--case fill=2,n=1", self.command(TILESIM, "run", job))
        self.command(TILESIM, "run", job, "--case", "n=2", code=1)
        self.command(TILESIM, "why", job, "--case", "FILL=2", code=1)
        self.assertIn('did you mean "fill"', self.command(TILESIM, "run", job, "--case", "fil=1", code=2))
        self.assertIn("from 1 to 2", self.command(TILESIM, "run", job, "--case", "n=3", code=2))

    def test_a_bad_sweep_is_one_red_case_that_names_its_place(self):
        self.write("good.job.json", "\ufeff// saved on Windows\r\n" + json.dumps(copy_job(SWEEP={"Axes": repeats(1)})))
        huge = {name: {"set": "description", "from": 1, "to": 1000} for name in "abc"}
        for job, words in [
            (swept({}), "sweep.axes: a sweep has 1 to"),
            (swept({"chip": []}), "sweep.axes.chip: an axis lists"),
            (swept({"chip": ["a", "A"]}), "twice"),
            (swept({"chip": ["a,b"]}), "give names"),
            (swept({"a.format": [1], "b.format": [1]}), "two axes"),
            (swept(huge), "the limit is 10,000,000"),
            (swept(repeats(2), exclude={"m": 1}), 'unknown axis "m"'),
            (swept({"chip": ["blackhole"]}, exclude={"chip": "blackhol"}), 'did you mean "blackhole"'),
            (swept(repeats(2), exclude={"n": [1, 2]}), "excludes every case"),
            ("{", "not valid JSON"),
        ]:
            with self.subTest(words):
                self.write("bad.job.json", job)
                self.assertRegex(self.suite(code=2), rf"bad.job.json:\d+: .*{words}")
                self.assertEqual(self.outcomes(), {"bad.job.json": "bad_input", "good.job.json[n=1]": "passed"})
                self.suite("--list", code=2)

    def test_bad_options_are_refused(self):
        self.write("job.json", copy_job())
        options = ["shard=0/2", "shard=3/2", "shard=1", "jobs=0", "timeout=0", "trace=x", "keep=-1", "jobs=x"]
        for option in options:
            self.assertIn("--" + option.split("=")[0], self.suite("--" + option, code=2))
        self.assertIn("cannot take the name", self.suite("--json", "jobs/job.json", code=2))
        self.assertIn("not a regular file", self.suite("--junit", ".", code=2))
        self.suite()
