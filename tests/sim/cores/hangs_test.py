"""Hang reports across cores."""

from cores import CoresTest


class Hangs(CoresTest):
    def hang(self, count, arguments, *options):
        self.text = self.run_relay(count, arguments, *options, code=1)
        return self.read("report.json")["hang"]

    def test_it_names_the_core_that_never_raises_the_semaphore_again(self):
        hang = self.hang(3, {"0,0": (0, None), "1,0": (2, None), "2,0": (0, "1,0")})
        self.assertRegex(
            hang["message"],
            r"on core 2-2, unpack waits .* NoC semaphore 0 to change from 1, .* core 3-2, which has finished",
        )
        self.assertIn("1 signal from core 3-2", hang["advice"])
        self.assertEqual(hang["chain"][-1]["on"], ["3-2"])
        self.assertIn("last raised it", hang["chain"][-1]["what"])
        self.assertEqual(hang["waits"][-1]["on"], ["1-2", "3-2"])

    def test_a_ring_is_followed_round(self):
        hang = self.hang(2, {"0,0": (1, "1,0"), "1,0": (1, "0,0")})
        self.assertRegex(hang["message"], "on core 1-2, .* up to core 2-2, .*; on core 2-2, .* up to core 1-2")

    def test_a_signal_to_a_core_that_runs_nothing_is_pointed_out(self):
        hang = self.hang(2, {"0,0": (0, "0,1"), "1,0": (1, None)})
        self.assertIn("Core 1-2 has raised its address on 1-3, which runs nothing", hang["advice"])

    def test_cores_in_one_state_are_folded(self):
        hang = self.hang(28, {"all": (1, None), "0,0": (0, None)})
        polling = [wait for wait in hang["waits"] if "NoC semaphore 0" in wait["what"]]
        self.assertEqual([len(wait["on"]) for wait in polling], [27])
        self.assertIn("Of 28 cores, 27 have not finished", hang["message"])
        self.assertIn("on 27 cores (2-2:7-3, 10-2:16-3, 1-3):", self.text)

    def test_a_core_that_is_stuck_by_itself_is_the_cause(self):
        hang = self.hang(2, {"0,0": (1, None), "1,0": (0, None)}, "--set", "compute.runtime_args.1,0=[2,0,0,0]")
        self.assertRegex(hang["message"], r"on core 1-2, .*; on core 2-2, unpack waits .* pages in cb 0 \(a\)")
        self.assertIn("whole input of 1 tile", hang["advice"])
