"""How the library behaves as a guest in a process."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from host import ARGUMENTS, BLACKHOLE, WORMHOLE, Host, in_child, sum_up_to

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
WORKER = BLACKHOLE.worker


def resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20


class Guest(unittest.TestCase):
    def test_only_the_interface_is_exported(self):
        for chip in (BLACKHOLE, WORMHOLE):
            symbols = subprocess.check_output(["nm", "-D", "--defined-only", "-j", chip.library], text=True)
            self.assertEqual(set(symbols.split()), {"sc_main", *("libttsim_" + name for name in ARGUMENTS)})

    def test_each_start_gives_a_fresh_chip_and_each_exit_frees_it(self):
        code, sizes = sum_up_to(10), []
        for _ in range(8):
            host = Host()
            self.assertEqual(host.word(WORKER, 0x1000), 0)
            host.start(code)
            self.assertEqual(host.poll(WORKER, 0x1000), 55)
            host.write((0, 0), 0, b"x" * 2_000_000)
            host.exit()
            sizes.append(resident_megabytes())
        self.assertLess(sizes[-1] - sizes[2], 8, sizes)

    def test_two_copies_run_side_by_side(self):
        with tempfile.TemporaryDirectory() as folder:
            hosts = [Host(), Host(path=shutil.copy(BLACKHOLE.library, folder))]
            for host, count in zip(hosts, (10, 20), strict=True):
                host.start(sum_up_to(count))
            self.assertEqual(hosts[0].poll(WORKER, 0x1000), 55)
            hosts[0].exit()
            self.assertEqual(hosts[1].poll(WORKER, 0x1000), 210)
            hosts[1].exit()

    def test_the_python_package_runs_a_job_meanwhile(self):
        done = in_child(f"""
import tilesim
host = Host()
host.start(sum_up_to(10))
print(tilesim.run({str(EXAMPLES / "copy/job.json")!r}).status, host.poll((1, 2), 0x1000))
""")
        self.assertEqual((done.returncode, done.stdout), (0, "pass 55\n"), done.stderr)

    def test_a_forked_child_has_a_chip_of_its_own(self):
        done = in_child("""
host = Host()
host.write((1, 2), 0x2000, words(7))
for count in (10, 20):
    if os.fork() == 0:
        host.start(sum_up_to(count))
        print(host.poll((1, 2), 0x1000), host.word((1, 2), 0x2000), flush=True)
        os._exit(0)
    os.wait()
print(host.word((1, 2), 0x1000))
""")
        self.assertEqual((done.returncode, done.stdout), (0, "55 7\n210 7\n0\n"), done.stderr)

    def test_an_error_ends_the_host_with_its_cause(self):
        for script, exit_code, cause in [
            ("host.init()", 2, "libttsim_init: the simulator is already running"),
            ("host.exit(); host.clock(1)", 2, "libttsim_clock: the simulator is not running"),
            ("host.pci_config_rd32(0, 2)", 2, "multiple of 4"),
            ("host.pci_config_rd32(0x100, 0)", 2, "the bus and the function must be 0"),
            ("host.pci_mem_wr_bytes(64, b'1234', 4)", 3, "writes 4 bytes at 0x40, which lie in no BAR"),
            ("host.get(0, 0x1A000000, 4)", 3, "reads 4 bytes at 0x1a000000 of BAR 0, where nothing answers"),
            ("host.read((1, 2), 0x17FFFE, 4)", 3, "0x17fffe of (1, 2)"),
            ("host.read((63, 63), 0, 4)", 3, "nothing answers"),
            ("host.get(*host.aim(host.window, (2, 2), 0, start=(1, 2)), 4)", 3, "TLB 0, which is set to multicast"),
            ("host.read((19, 24), 0, 4)", 2, "has not called libttsim_set_pci_dma_mem_callbacks"),
            ("host.put(2, 0x128, words(0x1FC00000)); host.put(2, 0x104, words(1))", 3, "beyond the windows"),
            ("host.start(assemble('.word 0x7C902573')); host.clock(1)", 3, "CSR 0x7c9 is not modelled"),
        ]:
            with self.subTest(script):
                done = in_child(f"host = Host(has_memory=False)\n{script}\nprint('alive')")
                self.assertIn(cause, done.stderr)
                self.assertEqual((done.returncode, done.stdout), (exit_code, ""))

    def test_the_cause_reaches_the_terminal_when_pytest_has_captured_standard_error(self):
        done = in_child("""
import pty, tempfile
child, terminal = pty.fork()
if child == 0:
    captured = tempfile.TemporaryFile()
    os.dup2(captured.fileno(), 2)
    Host().init()
shown = b""
while b"running" not in shown:
    shown += os.read(terminal, 1000)
print(shown)
""")
        self.assertIn("the simulator is already running", done.stdout, done.stderr)

    def test_a_host_that_leaves_a_failed_launch_running_is_stopped_if_asked(self):
        for action, ending, exit_code in ("continue", "host.exit()", 0), ("stop", "host.exit()", 1), ("stop", "", 1):
            with self.subTest(action=action, ending=ending):
                done = in_child(f"""
os.environ.update(TILESIM_ON_ERROR={action!r}, TILESIM_QUIET="0")
host = Host()
host.start(assemble("li t0, 0x1001; sw t0, 0(t0); 1: lw t1, 0x100(zero); fence; beqz t1, 1b"))
host.clock(1)
{ending}
""")
                self.assertIn("misaligned-access", done.stderr)
                self.assertEqual(done.returncode, exit_code, done.stderr)


class AsPeer(unittest.TestCase):
    def outputs(self, job, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run([os.environ["TILESIM"], "run", job, "--quiet", "--out", folder, *arguments], check=True)
            self.assertEqual(json.loads(Path(folder, "report.json").read_text())["status"], "pass")
            return {file.name: file.read_bytes() for file in Path(folder).glob("*.npy")}

    def test_a_job_gives_the_outputs_of_a_direct_run(self):
        for name in ("copy", "matmul"):
            direct = self.outputs(EXAMPLES / name / "job.json")
            self.assertTrue(direct)
            self.assertEqual(self.outputs(EXAMPLES / name / "job.json", "--peer", BLACKHOLE.library), direct)
