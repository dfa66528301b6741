"""Sessions of gdb-multiarch."""

import re

from server import EXAMPLES, PROBE_JOB, ServerTest, results

INSPECT = [
    "cycle",
    "dst",
    "dst16",
    "dst32",
    "srca",
    "srcb",
    "lregs",
    "config",
    "counters",
    "gprs",
    "semaphores",
    "threads",
    "buffers",
    "waits",
]


def printed(output):
    return [int(value) for value in re.findall(r"^\$\d+ = (\d+)$", output, re.MULTILINE)]


class Sessions(ServerTest):
    def test_cores_are_threads_with_their_own_source_lines_and_variables(self):
        commands = ["info threads", "break add thread 4 if total == 300", "continue", "backtrace", "print step"]
        commands += ["print total", "thread 3", "print total", "delete", "continue"]
        output = self.debug(PROBE_JOB, commands)
        for thread, name in enumerate(["brisc", "trisc0", "trisc1", "trisc2", "ncrisc"], 1):
            self.assertRegex(output, rf'{thread} +Thread {thread} "{name}"')
        self.assertRegex(output, r"#1 .* kernel_main \(\) at .*probe.cpp:25")
        self.assertEqual(printed(output), [100, 300, 40], output)
        self.assertIn("exited normally", output)

    def test_one_of_several_cores_can_be_chosen(self):
        for core, tiles in (("0,0", "2 tiles"), ("3-2", "1 tile")):
            output = self.debug(EXAMPLES / "split-add/job.json", ["monitor buffers", "continue"], "--core", core)
            self.assertEqual(re.findall(r"buffer a: .* its input has (.*)", output), [tiles], output)
            self.assertIn("exited normally", output)

    def test_stops_come_in_the_order_of_time(self):
        output = self.debug(PROBE_JOB, ["break add"] + ["continue", "monitor cycle", "print total"] * 12)
        cycles = [int(cycle) for cycle in re.findall(r"^cycle (\d+)", output, re.MULTILINE)]
        self.assertEqual((len(cycles), cycles), (12, sorted(cycles)))
        self.assertCountEqual(printed(output), [step * tile for step in (1, 10, 100) for tile in range(4)])

    def test_a_breakpoint_leaves_memory_alone(self):
        word = "print *(unsigned *) add"
        before, after = printed(self.debug(PROBE_JOB, [word, "break *add", word]))
        self.assertEqual(before, after)

    def test_a_watchpoint_in_local_ram_follows_one_core(self):
        output = self.debug(PROBE_JOB, ["tbreak add thread 3", "continue", "watch total"] + ["continue"] * 5)
        self.assertEqual(re.findall(r"New value = (\d+)", output), ["10", "20", "30", "40"], output)

    def test_a_watchpoint_in_l1_sees_the_packer(self):
        self.run_plainly(PROBE_JOB, "--trace", "json")
        address = re.search(r'"l1_packed".*"address":(\d+)', (self.plain / "trace.jsonl").read_text())[1]
        output = self.debug(PROBE_JOB, [f"watch *(unsigned short *) {address}", "continue", "monitor dst 0"])
        self.assertRegex(output, rf'"trisc2" hit Hardware watchpoint(.|\n)*New value = {0x3FC0}')
        self.assertIn("0:" + " 1.5" * 16, output)

    def test_stopping_stepping_and_inspecting_change_nothing(self):
        look = [f"monitor {command}" for command in INSPECT] + ["thread apply all backtrace"]
        commands = ["break kernel_main"] + (["continue", "stepi 40", "next", "step", "next 3"] + look) * 4
        jobs = ["row-reduce/job.json", "matmul/job.json", "exp/job.json", "field-bugs/l1-acc-leak/wrong.json"]
        for job in jobs:
            with self.subTest(job):
                plain = self.run_plainly(EXAMPLES / job, "--trace", "json")
                output = self.debug(EXAMPLES / job, commands, "--trace", "json")
                self.assertIn("hit Breakpoint 1", output)
                self.assertIn("semaphore 7: ", output)
                self.assertEqual(self.server.returncode, plain.returncode)
                self.assertEqual(results(self.out), results(self.plain))

    def test_stops_at_an_error_finding(self):
        commands = ["continue", "monitor srcb 0", "monitor config fp32_enabled", "monitor dst 9999", "monitor dts"]
        output = self.debug(EXAMPLES / "row-reduce/job.json", commands)
        self.assertRegex(output, r"error TEN-4245 in cycle \d+ at kernel.cpp:24: MOVB2D low_half=1")
        self.assertIn('"trisc1" received signal SIGEMT', output)
        self.assertIn("owner matrix, format Tf32; the matrix unit reads here", output)
        self.assertIn("ALU_ACC_CTRL_Fp32_enabled = 0", output)
        self.assertIn("rows within 0-511", output)
        self.assertIn('unknown monitor command "dts"', output)

    def test_stops_at_a_deadlock(self):
        job = EXAMPLES / "field-bugs/reduce-one-face-hang/wrong.json"
        output = self.debug(job, ["continue", "monitor threads", "monitor buffers", "continue"])
        self.assertRegex(output, r"deadlock(.|\n)*SIGSTOP(.|\n)*math thread waits at GAPOOL(.|\n)*cb 0")
        self.assertIn("exited with code 01", output)
        self.run_plainly(job)
        self.assertEqual(results(self.out), results(self.plain))

    def test_symbols_follow_the_kernels_of_a_job(self):
        commands = ["break kernel_main thread 4", "continue", "continue", "continue"]
        output = self.debug(EXAMPLES / "field-bugs/l1-acc-leak/right.json", commands)
        self.assertEqual(re.findall(r"hit Breakpoint.*/(\w+)\.cpp", output), ["accumulate", "copy"], output)
        self.assertIn("exited normally", output)

    def test_lockstep_lets_registers_and_variables_be_changed(self):
        commands = ["monitor lockstep on", "break add thread 3", "continue", "set var total = 5", "set var step = 2"]
        output = self.debug(PROBE_JOB, commands + ["continue", "print total"])
        self.assertEqual(printed(output), [7], output)

    def test_kill_ends_the_run_without_a_report(self):
        self.debug(PROBE_JOB, ["stepi 5", "kill"])
        self.assertEqual((self.server.returncode, list(self.out.iterdir())), (1, []))
