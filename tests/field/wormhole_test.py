"""The cases of docs/field-bugs.md that were seen on Wormhole, against what their reports say of each chip."""

import json
import shutil

import numpy as np
from races_test import EXAMPLES, Commands

CASES = EXAMPLES / "field-bugs"
WORMHOLE = ("--set", "chip=wormhole")


class Wormhole(Commands):
    def run_job(self, case, job, exit_code, *words):
        self.assertEqual(self.tilesim("run", CASES / case / f"{job}.json", *words), exit_code, self.text)
        return np.load(self.folder / "out/out.npy")

    def pair(self, case, *words):
        return self.run_job(case, "wrong", 1, *words), self.run_job(case, "right", 0, *words)

    def test_reduce_bf16_scaler(self):
        wrong, right = self.pair("reduce-bf16-scaler", *WORMHOLE)
        self.assertEqual((wrong.item(), right.item()), (4.96875, 5))

    def test_only_row_sums_escape_the_masks(self):
        self.run_job("reduce-mask-row16", "wrong", 0, "--case", "chip=wormhole,sums=columns")
        for chip in ("wormhole", "blackhole"):
            with self.subTest(chip):
                wrong, right = self.pair("reduce-mask-row16", "--case", f"chip={chip},sums=rows")
                np.testing.assert_array_equal(right, np.tile([33] + [0] * 31, (32, 1)))
                np.testing.assert_array_equal(wrong - right, np.tile(np.arange(32) == 16, (32, 1)))

    def test_transpose_zero_low_byte(self):
        wrong, right = self.pair("transpose-zero-low-byte", *WORMHOLE)
        self.assertEqual((list(wrong.flat), list(right.flat)), ([25087, 0, 25089], [25087, 25088, 25089]))

    def test_blackhole_hides_the_leaked_row_count(self):
        np.testing.assert_array_equal(self.run_job("pack-ypos-leak", "wrong", 0, "--set", "chip=blackhole"), 32)

    def test_one_more_unpack_to_dst_clears_the_leak(self):
        examples = shutil.copytree(EXAMPLES, self.folder / "examples")
        path = examples / "field-bugs/unpack-to-dest-leak/wrong.json"
        job = json.loads(path.read_text())
        direct, copy = job["kernels"]
        for times in (2, 3):
            buffers = [{f"{name}{n}": each for name, each in direct["buffers"].items()} for n in range(times)]
            kernels = [direct | {"name": f"direct{n}", "buffers": each} for n, each in enumerate(buffers)]
            path.write_text(json.dumps(job | {"kernels": [*kernels, copy], "expect_findings": ["TEN-3868"]}))
            self.assertEqual(self.tilesim("run", path), times % 2, self.text)

    def test_bit11_dest_reuse(self):
        wrong, right = self.pair("bit11-dest-reuse")
        even, odd = np.split(wrong, 2)
        self.assertGreater(np.mean(even == 0), 0.5)
        np.testing.assert_allclose(odd / right[32:], 2.4286, rtol=1e-3)
        np.testing.assert_allclose(right, 0.7, rtol=2e-3)
        doubled = self.run_job("bit11-dest-reuse", "wrong", 1, "--set", "buffers.factor.fill=1")
        np.testing.assert_array_equal(doubled[32:], 2)

    def test_leaving_bit_11_clear_mends_it_too(self):
        self.run_job("bit11-dest-reuse", "wrong", 0, "--set", "compute.compile_args=[0,0]")

    def test_bit11_startup_race(self):
        wrong, right = self.pair("bit11-startup-race", *WORMHOLE)
        self.assertEqual((np.count_nonzero(wrong), np.count_nonzero(right)), (512, 1024))

    def test_mmio_unpack_race(self):
        wrong, right = self.pair("mmio-unpack-race", *WORMHOLE)
        self.assertEqual((wrong[0, 0], wrong[-1, -1]), (1, 2))  # the first face is the earlier tile's
        np.testing.assert_array_equal(right, 2)

    def test_transpose_cleardvalid_hang(self):
        case = "transpose-cleardvalid-hang"
        transposed = np.load(CASES / case / "x.npy").reshape(4, 32, 32).transpose(0, 2, 1).reshape(128, 32)
        np.testing.assert_array_equal(self.run_job(case, "right", 0), transposed)
        self.assertEqual(self.tilesim("run", CASES / case / "wrong.json"), 1)
        self.assertEqual(self.read("report.json")["status"], "hang")
        singly = ("--set", "compute.runtime_args=[1]", "--set", "buffers.x.pages=1")
        np.testing.assert_array_equal(self.run_job(case, "wrong", 0, *singly), transposed)

    def test_sfpmul_missing_nop(self):
        wrong, right = self.pair("sfpmul-missing-nop")
        np.testing.assert_array_equal(right, 3**3)
        self.assertEqual(np.mean(wrong != right), 5 / 8)
