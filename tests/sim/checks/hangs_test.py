"""Hang reports, as users read them."""

import unittest

from mistakes import code_at, run_field_bug, run_mistake

# The leading sentence, and words of the advice.
HANGS = {
    "no_startup": ("MATH_PACK.*no SEMINIT", "compute_kernel_hw_startup"),
    "no_commit": ("pack waits in tile_regs_wait .* committed Dst.* from math", "A tile_regs_commit is missing"),
    "no_release": ("math waits in tile_regs_acquire .* released Dst.* from pack", "A tile_regs_release is missing"),
    "no_scratch_pop": (r"pack waits in cb_reserve_back .* room in cb 24 \(sum\) from unpack", "missing cb_pop_front"),
    "no_scratch_push": (r"unpack waits in cb_wait_front .* pages in cb 24 \(sum\) from pack", "missing cb_push_back"),
    "no_output_push": (r"the writer waits for pages in cb 16 \(out\) from pack, which has finished", "cb_push_back"),
    "extra_tile": (r"pages in cb 0 \(a\) from the reader, which has finished", "whole input of 6 tiles"),
    "big_wait": ("from the reader, which waits for room in cb 0 .* from unpack", "more pages than it holds"),
    "big_reserve": ("pack waits in cb_reserve_back", "reservation is for more pages than it holds"),
    "wrong_cb": (r"pages in cb 25 \(unused\)", "wrong cb index"),
    "stray_cleardvalid": ("math waits at ELWADD in add_tiles .* filled SrcA bank from unpack", "CLEARDVALID"),
    "held_mutex": ("pack waits at ATGETM .* mutex 2 from unpack, which has finished", "ATRELM"),
    "empty_mailbox": ("math waits .* a word in its mailbox from unpack", "mailbox"),
    "counting_poll": ("deadlock.* math waits .* L1 word 0x100000 to change from 0x0", "who should write"),
    "watchdog_poll": ("deadlock.* math waits .* L1 word 0x100000 to change from 0x0", "who should write"),
    "narrow_counter": ("livelock.* math is in a loop that has no way out", "width"),
}


class Hangs(unittest.TestCase):
    def test_each_mistake_is_named_soon(self):
        for mistake, (sentence, advice) in HANGS.items():
            with self.subTest(mistake):
                report = run_mistake(mistake)
                self.assertEqual(report["status"], "hang")
                self.assertRegex(report["hang"]["message"], sentence)
                self.assertIn(advice, report["hang"]["advice"])
                self.assertIn(report["hang"]["message"], report["text"])
                self.assertLess(report["cycles"], 3_000_000)

    def test_long_loops_that_end_are_no_hang(self):
        for case in ("long_computation", "timed_poll"):
            with self.subTest(case):
                report = run_mistake(case)
                self.assertEqual(report["status"], "pass")
                self.assertGreater(report["cycles"], 3_000_000)

    def test_a_run_at_its_limit_says_what_is_polled(self):
        hang = run_mistake("timed_poll", "--set", "max_cycles=100000")["hang"]
        self.assertIn("max_cycles", hang["message"])
        self.assertIn("L1 word 0x100000", next(wait["what"] for wait in hang["waits"] if wait["who"] == "trisc1"))

    def test_the_one_face_reduction_lacks_a_second_bank(self):
        hang = run_field_bug("reduce-one-face-hang")["hang"]
        self.assertRegex(hang["message"], "math waits at GAPOOL .* filled SrcA bank from unpack, which has finished")
        self.assertRegex(hang["advice"], "1 hand-over and 1 release.* faces in a tile")
        self.assertIn("reduce_two_faces_to_column", code_at(hang["chain"][0]))
        waits = {wait["who"]: wait for wait in hang["waits"]}
        self.assertEqual(waits["math thread"]["released_by"], "unpack, which has finished")
        self.assertIn("0 of 2 banks", waits["SrcA"]["what"])
