"""tilesim-socket, started through its folder's run.sh as ttnn starts it."""

import multiprocessing
import os
import random
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from mock_host import EXIT, READ, RELEASE, WRITE, MockHost, table

PROGRAM = Path(os.environ["TILESIM_SOCKET"])
WORKER = (1, 2)
RESULT = 0x100
# lui t0, 0x40; li t1, 0; add t1, t1, t0; addi t0, t0, -1; bnez t0, -8; sw t1, RESULT(zero); j .
SUM_PROGRAM = [0x000402B7, 0x00000313, 0x00530333, 0xFFF28293, 0xFE029CE3, 0x10602023, 0x0000006F]
SUM = sum(range(0x40001)) % 2**32
PATIENCE = 60


def talk_then_wait(place, messages):
    host = MockHost(place)
    for message in messages:
        host.send(message)
    time.sleep(2 * PATIENCE)


class ServerTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)
        self.path = str(self.scratch / "socket")

    def start(self, address=None, folder=PROGRAM.parent / "../share/tilesim/socket/blackhole", launcher=()):
        variables = os.environ | {"NNG_SOCKET_ADDR": f"ipc://{self.path}" if address is None else address}
        server = subprocess.Popen([*launcher, folder / "run.sh"], env=variables, stderr=subprocess.PIPE, text=True)
        self.addCleanup(server.kill)
        return server

    def connect(self, place=None):
        host = MockHost(place or self.path)
        self.addCleanup(host.socket.close)
        return host

    def assert_ends(self, server, status, text=""):
        self.assertIn(text, server.communicate(timeout=PATIENCE)[1])
        self.assertEqual(server.returncode, status)

    def test_memory_keeps_what_was_written_on_both_chips(self):
        for chip, far_worker, port, other_port in (
            ("blackhole", (16, 11), (9, 2), (9, 3)),
            ("wormhole", (9, 11), (5, 2), (5, 9)),
        ):
            with self.subTest(chip):
                server = self.start(folder=PROGRAM.parent / "../share/tilesim/socket" / chip)
                host = self.connect()
                words = [random.Random(index).getrandbits(32) for index in range(1000)] * 300  # past nng's usual limit
                host.write(far_worker, 0x10000, words)
                host.write(port, 0x7000_0000, words[::-1])
                self.assertEqual(host.read(far_worker, 0x10000, len(words)), words)
                self.assertEqual(host.read(other_port, 0x7000_0000, len(words)), words[::-1])
                host.send(table(EXIT))
                self.assert_ends(server, 0)

    def test_the_first_read_finds_a_long_program_finished_on_every_core_of_a_small_grid(self):
        folder = self.scratch / "it's a folder"
        subprocess.run([PROGRAM, "prepare", folder, "--grid", "2x2"], check=True)
        server = self.start(folder=folder)
        host = self.connect()
        workers = [(1, 2), (2, 2), (1, 3), (2, 3)]
        for worker in workers:
            host.write(worker, 0, SUM_PROGRAM)
        self.assertEqual(host.read(WORKER, RESULT), [0])
        host.send(table(RELEASE, (0, 0)))
        self.assertEqual([host.read(worker, RESULT) for worker in workers], [[SUM]] * 4)
        host.socket.close()
        self.assert_ends(server, 0)
        self.assertFalse(os.path.exists(self.path))

    def test_loopback_is_served(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            place = probe.getsockname()
        server = self.start(f"tcp://127.0.0.1:{place[1]}")
        host = self.connect(place)
        host.write(WORKER, RESULT, [7])
        self.assertEqual(host.read(WORKER, RESULT), [7])
        host.socket.close()
        self.assert_ends(server, 0)

    def test_other_addresses_are_refused(self):
        # No port has this number, so nothing would be opened even if the check were gone.
        for address in "", "tcp://0.0.0.0:99999", "tcp://:99999", "tcp://*:99999", "tcp://[::]:99999", "inproc://x":
            with self.subTest(address):
                self.assert_ends(self.start(address), 2, "listens only on ipc://PATH")

    def test_a_bad_message_is_named_and_ends_the_host(self):
        for message, status, text in [
            (b"not a table", 2, "message 2 from the host is no valid FlatBuffers table"),
            (table(WRITE)[:-2], 2, "is no valid FlatBuffers table"),
            (table(9), 2, "has the unknown command 9"),
            (table(READ, core=None), 2, "names no core"),
            (table(READ, core=(257, 2)), 2, "names the core (257,2)"),
            (table(READ, size=2**32 - 4), 2, "reads 4294967292 bytes"),
            (table(WRITE, words=None), 2, "is a write without data"),
        ]:
            with self.subTest(text):
                server = self.start()
                host = multiprocessing.Process(target=talk_then_wait, args=(self.path, [table(WRITE), message]))
                host.start()
                self.assert_ends(server, status, text)
                host.join(PATIENCE)
                self.assertEqual(host.exitcode, -signal.SIGTERM)

    def test_it_leaves_when_its_starter_dies_without_connecting(self):
        starter = ["sh", "-c", f'"$0" & until [ -S {self.path} ]; do sleep 0.01; done']
        self.assert_ends(self.start(launcher=starter), 0)  # the pipe closes only when the server has left
        self.assertFalse(os.path.exists(self.path))

    def test_prepare_replaces_its_own_files_and_no_others(self):
        for name in "run.sh", "soc_descriptor.yaml":
            with self.subTest(name):
                file = self.scratch / f"with-{name}" / name
                file.parent.mkdir()
                file.write_text("mine")
                result = subprocess.run([PROGRAM, "prepare", file.parent], capture_output=True, text=True)
                self.assertEqual(result.returncode, 2)
                self.assertIn(f"{name}: tilesim did not write this", result.stderr)
                self.assertEqual([each.read_text() for each in file.parent.iterdir()], ["mine"])
        for grid in "2x2", "1x1":
            subprocess.run([PROGRAM, "prepare", self.scratch, "--grid", grid], check=True)
        self.assertIn("functional_workers: [1-2]", (self.scratch / "soc_descriptor.yaml").read_text())

    def test_bad_options_are_refused(self):
        for option, text in [
            ("--grid=15x1", "from 1x1 to 14x10"),
            ("--grid=0x1", "from 1x1 to 14x10"),
            ("--grid=4", "from 1x1 to 14x10"),
            ("--grid=3x2", "ttnn needs a power of two"),
            ("--chip=wormhol", 'did you mean "wormhole"'),
            ("--peer=missing.so", "missing.so"),
        ]:
            with self.subTest(option):
                result = subprocess.run(
                    [PROGRAM, "prepare", self.scratch / "new", option], capture_output=True, text=True
                )
                self.assertEqual(result.returncode, 2)
                self.assertIn(text, result.stderr)
                self.assertFalse((self.scratch / "new").exists())
