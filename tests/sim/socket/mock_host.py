"""The host's side of the protocol, byte by byte, so that it shares no library with the server."""

import socket
import struct
import time

WRITE, READ, RELEASE, HOLD, EXIT = 0, 1, 2, 3, 5
PAIR1_GREETING = b"\0SP\0\0\x11\0\0"
ONE_HOP = struct.pack(">I", 1)


def table(command, core=(1, 2), address=0, size=0, words=(0,)):
    """A FlatBuffers table: the root's offset, the offsets of the five fields, the fields, and the vector."""
    fields = struct.pack("<7H2x", 14, 40, 36, 28 if words is not None else 0, 4 if core else 0, 20, 32)
    body = struct.pack("<iQQQIIb3x", 16, *(core or (0, 0)), address, 12, size, command)
    words = words or ()
    return struct.pack("<I", 20) + fields + body + struct.pack(f"<I{len(words)}I", len(words), *words)


def field_of(message, index):
    (start,) = struct.unpack_from("<I", message)
    offsets = start - struct.unpack_from("<i", message, start)[0]
    return start + struct.unpack_from("<H", message, offsets + 4 + 2 * index)[0]


class MockHost:
    """The place is the path of a Unix socket, or a host and port."""

    def __init__(self, place):
        is_unix = isinstance(place, str)
        self.prefix = b"\1" if is_unix else b""
        for _ in range(2000):
            self.socket = socket.socket(socket.AF_UNIX if is_unix else socket.AF_INET)
            if self.socket.connect_ex(place) == 0:
                break
            self.socket.close()
            time.sleep(0.01)
        self.socket.sendall(PAIR1_GREETING)
        assert self.take(8) == PAIR1_GREETING
        ready = self.receive()
        assert ready[field_of(ready, 0)] == EXIT

    def take(self, count):
        return self.socket.recv(count, socket.MSG_WAITALL)

    def send(self, message):
        self.socket.sendall(self.prefix + struct.pack(">Q", len(message) + 4) + ONE_HOP + message)

    def receive(self):
        (size,) = struct.unpack(">Q", self.take(len(self.prefix) + 8)[-8:])
        return self.take(size)[4:]

    def write(self, core, address, words):
        self.send(table(WRITE, core, address, 4 * len(words), words))

    def read(self, core, address, count=1):
        self.send(table(READ, core, address, 4 * count))
        answer = self.receive()
        place = field_of(answer, 1)
        vector = place + struct.unpack_from("<I", answer, place)[0]
        return list(struct.unpack_from(f"<{struct.unpack_from('<I', answer, vector)[0]}I", answer, vector + 4))
