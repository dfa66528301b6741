"""Whole jobs give the same outputs and cycles on every vector instruction set that the host has."""

import json
import platform
import sys
from pathlib import Path

import numpy as np
from runs import RunTest

sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks"))
from workloads import WORKLOADS

# The chips share their vector code, so they share out the rows. Each row costs a compilation.
ROWS = {
    "blackhole": ("Matmul, HiFi4, 32-bit Dst", "Add", "Row max", "Tilize", "Block-float pack", "SFPU exp"),
    "wormhole": (
        "Matmul, LoFi, 16-bit Dst",
        "Multiply",
        "Column average",
        "Untilize",
        "Block-float unpack",
        "SFPU rsqrt",
    ),
}
TILES = 12


class Simd(RunTest):
    def usable(self, limit="", code=0):
        self.environment["TILESIM_SIMD"] = limit
        return self.finish(self.start("--simd"), code)

    def test_the_list_is_the_processors(self):
        names = self.usable().split()
        self.assertGreater(len(names), 1)
        if platform.machine() == "x86_64":
            flags = Path("/proc/cpuinfo").read_text().split()
            for name, flag in {"SSSE3": "ssse3", "SSE4": "sse4_2", "AVX2": "avx2", "AVX3": "avx512bw"}.items():
                self.assertEqual(name in names, flag in flags, name)

    def test_a_limit_leaves_out_the_better_ones(self):
        names = self.usable().split()
        for index, name in enumerate(names):
            self.assertEqual(self.usable(name.lower()).split(), names[index:])

    def test_a_run_refuses_an_unknown_limit(self):
        next(work for work in WORKLOADS if work.title == "Add").write_job(
            TILES, "blackhole", self.folder, np.random.default_rng(0)
        )
        self.environment["TILESIM_SIMD"] = "mmx"
        self.assertRegex(self.run_job(2), 'TILESIM_SIMD: .*"mmx"')

    def outcome(self, name):
        self.environment["TILESIM_SIMD"] = name
        self.run_job(0)
        report = json.loads((self.folder / "out/report.json").read_text())
        return np.load(self.folder / "out/out.npy").tobytes(), report["cycles"], report["findings"]

    def test_outputs_and_cycles_are_the_same_on_all(self):
        best, *others = self.usable().split()
        works = {work.title: work for work in WORKLOADS}
        random = np.random.default_rng(1)
        for chip, rows in ROWS.items():
            for row in rows:
                works[row].write_job(TILES, chip, self.folder, random)
                values = np.load(self.folder / "a.npy")
                values[:128:3] *= 2.0 ** random.integers(-140, 125, values[:128:3].shape)
                values[0, :4] = np.inf, -np.inf, np.nan, -0.0
                np.save(self.folder / "a.npy", values)
                expected = self.outcome(best)
                self.assertGreater(len(set(expected[0])), 20)
                for name in others:
                    with self.subTest(chip=chip, row=row, simd=name):
                        self.assertTrue(self.outcome(name) == expected)
