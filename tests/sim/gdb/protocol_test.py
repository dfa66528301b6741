"""The server's socket, and packets that a batch of GDB commands cannot send."""

import re
import socket
from pathlib import Path

from server import PROBE_JOB, ServerTest, results


class Protocol(ServerTest):
    def connect(self):
        self.client = self.enterContext(socket.create_connection(("127.0.0.1", self.port), timeout=60))

    def send(self, packet):
        self.client.sendall(b"$%s#%02x" % (packet, sum(packet) % 256))

    def reply(self):
        received = b""
        while not (packet := re.search(rb"\$(.*)#..", received)):
            byte = self.client.recv(1)
            self.assertTrue(byte)
            received += byte
        return packet[1]

    def ask(self, packet):
        self.send(packet)
        return self.reply()

    def test_listens_on_loopback_alone(self):
        self.start(PROBE_JOB)
        addresses = re.findall(rf"(\w+):{self.port:04X} \w+:0000 0A", Path("/proc/net/tcp").read_text())
        self.assertEqual(addresses, ["0100007F"])

    def test_ctrl_c_stops_an_endless_kernel(self):
        self.start(PROBE_JOB, "--set", "compute.runtime_args=[0]")
        self.connect()
        self.send(b"vCont;c")
        self.client.sendall(b"\x03")
        self.assertRegex(self.reply(), b"^T02thread:")
        self.assertEqual(self.ask(b"vKill;1"), b"OK")
        self.assertEqual(self.server.wait(60), 1)

    def test_mistakes_are_refused_and_a_lost_client_lets_the_job_finish(self):
        self.start(PROBE_JOB)
        self.connect()
        self.client.close()  # as a check that the port is open does
        self.connect()
        for packet in [b"m", b"mzz,4", b"mffe80020,4", b"M0,4:00", b"M0,1:0", b"Mffb01fff,2:0000", b"P99=00000000"]:
            self.assertEqual(self.ask(packet), b"E01", packet)
        for packet in [b"Hg9", b"Z0", b"vCont;s:9", b"qRcmd,x", b"qXfer:threads:read::"]:
            self.assertEqual(self.ask(packet), b"E01", packet)
        self.assertEqual(self.ask(b"qUnknown"), b"")
        self.assertEqual(len(self.ask(b"m0,ffffffff")), 0x4000)
        self.client.close()
        self.assertEqual(self.server.wait(60), 0)
        self.run_plainly(PROBE_JOB)
        self.assertEqual(results(self.out), results(self.plain))

    def test_a_bad_or_busy_port_is_named(self):
        busy = self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        for port, message in [("65536", "expected a port"), ("x", "expected a port"), (busy, "cannot listen")]:
            result = self.run_plainly(PROBE_JOB, "--gdb", str(port))
            self.assertEqual(result.returncode, 2)
            self.assertIn(message, result.stderr)
