"""Verdicts, the files that report them, and shards."""

import json
import os
from xml.etree import ElementTree

from suites import ROOT, TILESIM, SuiteTest, copy_job, repeats, swept

WAYS = {
    "passed": {},
    "wrong": {"buffers.a.fill": 2},
    "hang": {"compute.runtime_args": [2]},
    "bad": {"buffers.a.cb": 99},
    "unmodelled": {"compute.source": str(ROOT / "tests/sim/regress/kernels/unmodelled.cpp")},
}


class Results(SuiteTest):
    def test_each_outcome_has_its_exit_code_and_element(self):
        self.write("job.json", swept({"way": {"values": WAYS}}))
        self.suite("--junit", "reports/junit.xml", code=1)
        self.assertEqual(list(self.outcomes().values()), ["passed", "failed", "failed", "bad_input", "unmodelled"])
        summary = self.summary()
        self.assertEqual((summary["version"], summary["status"], summary["totals"]["failed"]), (1, "fail", 2))
        suite = ElementTree.parse(self.folder / "reports/junit.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["5", "2", "2"])
        tags = [[child.tag for child in case] for case in suite]
        self.assertEqual(tags, [[], ["failure"], ["failure"], ["error"], ["error"]])
        self.assertIn("--case way=hang", suite[2][0].text)
        for way, code in zip(WAYS, (0, 1, 1, 2, 3), strict=True):
            self.suite("--filter", way, code=code)

    def test_a_known_failure_must_fail_and_in_its_own_way(self):
        for known, way, outcome, code in [
            ("a reason", "wrong", "known_failure", 0),
            ("a reason", "hang", "known_failure", 0),
            ("a reason", "passed", "unexpected_pass", 1),
            ("a reason", "bad", "bad_input", 2),
            ({"reason": "r", "says": "hang"}, "hang", "known_failure", 0),
            ({"reason": "r", "says": "hang"}, "wrong", "failed", 1),
            ({"reason": "r", "exit_code": 3}, "unmodelled", "known_failure", 0),
            ({"reason": "r", "exit_code": 3}, "wrong", "failed", 1),
            ({"raeson": "r"}, "wrong", "bad_input", 2),
        ]:
            with self.subTest(known=known, way=way):
                self.write("job.json", swept({"way": {"values": WAYS}}) | {"known_failure": known})
                self.suite("--filter", way, code=code)
                self.assertEqual(list(self.outcomes().values()), [outcome])

    def test_only_failures_keep_traces(self):
        self.write("job.json", swept({"buffers.a.fill": [1, 2, 3, 4]}))
        self.suite("--keep", "2", "--jobs", "1", code=1)
        folders = [case.get("folder") for case in self.summary()["cases"]]
        self.assertEqual([bool(folder) for folder in folders], [False, True, True, False])
        self.assertEqual(len(os.listdir(self.folder / "out/test/failures")), 2)
        self.assertEqual(self.files(folders[1]), ["out.npy", "report.json", "trace.gtkw", "trace.jsonl", "trace.vcd"])
        self.suite("--set", "buffers.a.fill=1")
        self.assertEqual(self.files("out/test"), ["failures", "summary.json"])

    def test_users_text_stays_text(self):
        label = "<b>&amp;\"']]>é"
        self.write(
            os.fsdecode(b"<a>\x1b\xff&job.json"), swept({"fill": {"set": "buffers.a.fill", "values": {label: 2}}})
        )
        self.write("z.job.json", copy_job(known_failure='"/><x>\uffff', max_cycles=1))
        self.assertNotIn("\x1b", self.suite("--junit", "junit.xml", code=1))
        failed, known = ElementTree.parse(self.folder / "junit.xml").iter("testcase")
        self.assertEqual(failed.get("name"), f"<a> \ufffd&job.json[fill={label}]")
        self.assertEqual(known.find("skipped").get("message"), 'known failure: "/><x>\ufffd')
        self.assertEqual(self.summary()["cases"][0]["case"], f"fill={label}")

    def test_an_earlier_result_does_not_outlive_a_run_that_cannot_start(self):
        job = self.write("job.json", copy_job())
        self.suite("--junit", "out/junit.xml")
        job.unlink()
        self.suite("--junit", "out/junit.xml", code=2)
        self.assertEqual(self.files("out"), ["test"])


class Shards(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write("a/job.json", swept(repeats(4)))
        self.write("b/job.json", swept(repeats(3)))

    def shards(self, count):
        for number in range(1, count + 1):
            self.suite("--shard", f"{number}/{count}")
        return [f"out/test/shard-{number}-of-{count}.json" for number in range(1, count + 1)]

    def timeless_summary(self):
        summary = self.summary()
        return summary | {"cases": [case | {"seconds": 0} for case in summary["cases"]]}

    def test_merged_shards_equal_one_run(self):
        self.suite()
        whole = self.timeless_summary()
        for count in (1, 3, 9):
            self.command(TILESIM, "merge", *reversed(self.shards(count)), "--junit", "junit.xml")
            self.assertEqual(self.timeless_summary(), whole)
            self.assertEqual(len(ElementTree.parse(self.folder / "junit.xml").findall(".//testcase")), 7)

    def test_one_red_shard_makes_the_whole_red(self):
        self.write("c/job.json", swept({"buffers.a.fill": [2]}))
        self.suite("--shard", "1/2", "--json", "1.json")
        self.suite("--shard", "2/2", "--json", "2.json", code=1)
        self.assertIn("tilesim run jobs/c/job.json", self.command(TILESIM, "merge", "1.json", "2.json", code=1))

    def test_shards_that_do_not_make_one_suite_are_refused(self):
        def refused(words, *files):
            self.assertIn(words, self.command(TILESIM, "merge", *files, code=2))
            self.assertFalse((self.folder / "out/test/summary.json").exists())

        first, second = self.shards(2)
        refused("shard 2/2 is missing", first)
        refused("shard 1/2 is given twice", first, second, first)
        refused("one of 3", first, self.shards(3)[1])
        refused("cannot take the name", first, second, "--json", first)
        text = (self.folder / second).read_text()
        for damaged in (
            text[:-20],
            "[]",
            json.dumps(json.loads(text) | {"cases": []}),
            text.replace(": 1,", ": 2,", 1),
        ):
            (self.folder / second).write_text(damaged)
            refused("not a whole summary", first, second)
        for options in (["--filter", "a/"], ["--set", "max_cycles=99999"]):
            self.suite("--shard", "2/2", *options)
            refused("not of one suite", first, second)
        self.write("b/job.json", swept(repeats(3)) | {"max_cycles": 99999})
        self.suite("--shard", "2/2")
        refused("not of one suite", first, second)
