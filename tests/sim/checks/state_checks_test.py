"""State checks: each names its culprit, and correct kernels give none."""

import unittest

from mistakes import EXAMPLES, code_at, run, run_field_bug, run_mistake

# The level that finds it, the rule, words of the message, and words of the culprit's line.
FINDINGS = {
    "left_mask": ("quick", "setting-left-changed", "edge mask", "reduce_init"),
    "left_bit11": ("quick", "setting-left-changed", "bit 11", "left_bit11"),
    "extra_commit": ("quick", "left-held", "MATH_PACK", "extra_commit"),
    "extra_unpack": ("quick", "left-held", "1 bank of SrcA", "extra_unpack"),
    "double_pop": ("quick", "cb-overrun", "7 pages popped and 6 pushed", "double_pop"),
    "no_wait": ("all", "cb-read-without-wait", "cb 0 (a)", "add_tiles"),
    "wrong_index": ("all", "cb-read-without-wait", "page 1 from the front", "add_tiles"),
    "no_reserve": ("all", "cb-write-without-reserve", "cb 16 (out)", "pack_tile"),
    "no_pop": ("all", "cb-never-popped", "Of 6 tiles, 2 reached cb 0", "add_tiles"),
    "no_reconfig": ("all", "cb-format", "unpacker is set to Float16_b, and cb 24 (sum) holds Bfp8_b", "copy_tile"),
    "no_pack_reconfig": ("all", "cb-format", "packer is set to Bfp8_b, and cb 16 (out) holds Float16_b", "pack_tile"),
    "wrong_slot": ("all", "unwritten-read", "Dst row", "pack_tile"),
    "blank_lreg": ("all", "unwritten-read", "LReg 3", "blank_lreg"),
    "blank_src": ("all", "unwritten-read", "SrcA bank 0", "blank_src"),
    "blank_page": ("all", "unwritten-read", "buffer unused", "blank_page"),
    "missing_argument": ("all", "runtime-arg-range", "index 1, and runtime_args has 1 value", "missing_argument"),
}


def rules_of(report):
    return {finding["rule"] for finding in report["findings"]}


class StateChecks(unittest.TestCase):
    def assert_finds(self, report, rule, words, code):
        found = [each for each in report["findings"] if each["rule"] == rule and words in each["message"]]
        self.assertTrue(found, report["text"])
        self.assertIn(code, code_at(found[0]))
        self.assertEqual(found[0]["severity"], "warning")

    def test_each_mistake_is_found_at_its_line(self):
        for mistake, (level, *finding) in FINDINGS.items():
            with self.subTest(mistake):
                self.assert_finds(run_mistake(mistake, "--checks", level), *finding)

    def test_levels(self):
        self.assertEqual(rules_of(run_mistake("no_reserve")), set())
        self.assertEqual(rules_of(run_mistake("left_bit11", "--checks", "none")), set())
        self.assertEqual(
            run_mistake("no_reserve", "--set", "expect_findings=cb-write-without-reserve")["status"], "pass"
        )
        self.assertNotIn("inherited-setting", rules_of(run_field_bug("l1-acc-leak", "--checks", "quick")))

    def test_correct_kernels_give_nothing_and_keep_their_cycles(self):
        self.assertEqual(run_mistake("none", "--checks", "all")["findings"], [])
        for name in ("add", "copy", "exp", "matmul", "reduce", "tilize", "untilize"):
            with self.subTest(name):
                checked, plain = (run(EXAMPLES / name / "job.json", "--checks", level) for level in ("all", "none"))
                self.assertEqual((checked["findings"], checked["cycles"]), ([], plain["cycles"]))

    def test_integers_unpacked_to_dst_on_wormhole_keep_their_format(self):
        report = run(EXAMPLES / "field-bugs" / "unpack-to-dest-leak" / "right.json", "--checks", "all")
        self.assertEqual(report["status"], "pass")
        self.assertNotIn("cb-format", rules_of(report))

    def test_a_failed_job_names_the_kernel_that_leaked_accumulation(self):
        report = run_field_bug("l1-acc-leak")
        self.assert_finds(report, "setting-left-changed", "L1 accumulation", "pack_reconfig_l1_acc")
        words = 'Kernel "accumulate" set THCON_SEC0_REG1_Pack_L1_Acc to 0x1 in pack_reconfig_l1_acc'
        self.assert_finds(report, "inherited-setting", words, "pack_tile")
        right = run(EXAMPLES / "field-bugs" / "l1-acc-leak" / "right.json", "--checks", "all")
        self.assertNotIn("inherited-setting", rules_of(right))

    def test_the_clobbered_constant_is_named(self):
        self.assert_finds(run_field_bug("lreg11-clobber"), "setting-left-changed", "LReg 11", "TTI_SFPCONFIG")

    def test_the_wrapped_counter_is_named(self):
        report = run_field_bug("cb-counter-wrap")
        self.assert_finds(report, "cb-overrun", "One 16-bit count has wrapped", "cb_push_back")
        self.assert_finds(report, "cb-write-without-reserve", "had not been popped", "pack_tile")
