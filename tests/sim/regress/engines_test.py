"""Runs the recipes of docs/testing.md for CTest and GNU parallel."""

import re
from xml.etree import ElementTree

from suites import ROOT, TILESIM, SuiteTest, repeats, swept


def recipe(heading):
    page = (ROOT / "docs/testing.md").read_text()
    return re.search(rf"### {heading}\n.*?```\w*\n(.*?)```", page, re.DOTALL)[1]


class Engines(SuiteTest):
    def setUp(self):
        super().setUp()
        self.write("a/job.json", swept(repeats(6)))
        self.write("b.job.json", swept({"buffers.a.fill": [1, 2]}))

    def test_gnu_parallel(self):
        self.environment["PARALLEL_HOME"] = str(self.folder)
        self.assertIn("7 passed, 1 failed", self.command("sh", "-c", recipe("GNU parallel"), code=1))
        self.assertEqual(ElementTree.parse(self.folder / "junit.xml").getroot().get("tests"), "8")

    def test_ctest(self):
        lines = recipe("CTest").replace("find_package(tilesim REQUIRED)", f'include("{ROOT}/cmake/TilesimTests.cmake")')
        (self.folder / "CMakeLists.txt").write_text("cmake_minimum_required(VERSION 3.22)\nproject(k NONE)\n" + lines)
        configure = ["cmake", "-S", ".", "-B", "build", "-G", "Ninja", f"-DTILESIM_EXECUTABLE={TILESIM}"]
        self.command(*configure)
        self.command("ctest", "--test-dir", "build", "-j2", "--output-junit", self.folder / "ctest.xml", code=8)
        tests = ElementTree.parse(self.folder / "ctest.xml").iter("testcase")
        self.assertEqual(
            {test.get("name"): test.find("failure") is None for test in tests},
            {
                "kernels/jobs/a/job.json/1": True,
                "kernels/jobs/a/job.json/2": True,
                "kernels/jobs/b.job.json/1": True,
                "kernels/jobs/b.job.json/2": False,
            },
        )
        shards = (self.folder / "build/tilesim-results/kernels/jobs/a").rglob("summary.json")
        self.assertIn("6 passed", self.command(TILESIM, "merge", *shards))
        for job in list(self.folder.rglob("jobs/**/*job.json")):
            if job.is_file():
                job.unlink()
        self.assertIn("no *job.json", self.command(*configure, code=1))
