"""A ttnn program in a process of its own, since a failing simulator ends it. It opens the device once for all cases."""

import os
import subprocess
import sys
import tempfile
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

import torch
import ttnn
from catalogue import CASES

WITH_TTNN = Path(__file__).resolve().parents[2] / "scripts/with-ttnn"
PATIENCE_SECONDS = 900


class HostEndedError(Exception):
    """The text is the end of what the program and its simulator printed."""


class Host:
    """Starts at the first request, and again after a failure. The options are those of scripts/with-ttnn.

    The hosts of one test run share their compiled kernels, so only one may be at work at a time.
    """

    def __init__(self, chip, *options, **variables):
        self.options = ["--chip", chip, *options]
        self.variables = {name: value for name, value in os.environ.items() if name != "TILESIM_LOG"} | variables
        self.variables["TT_METAL_CACHE"] += f"-{chip}"
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.stop()

    def start(self):
        self.connection, other = Pipe()
        self.output = tempfile.TemporaryFile("w+")  # noqa: SIM115, as stop() closes it
        with other:
            self.process = subprocess.Popen(
                [WITH_TTNN, *self.options, "python", "-B", __file__, str(other.fileno())],
                env=self.variables | {"CCACHE_DISABLE": "1"},
                pass_fds=[other.fileno()],
                stdout=self.output,
                stderr=self.output,
            )

    def stop(self):
        self.connection.close()
        self.process.terminate()
        self.process.wait()
        self.process = None
        with self.output:
            self.output.seek(0)
            return self.output.read()[-4000:]

    def ask(self, function, name):
        if not self.process:
            self.start()
        try:
            self.connection.send((function, name))
            if self.connection.poll(PATIENCE_SECONDS):
                return self.connection.recv()
        except (EOFError, ConnectionError):
            self.process.wait()
        raise HostEndedError(self.stop())

    def run(self, name):
        return unpacked(self.ask("run", name))

    def time(self, name):
        """The result, and the simulator's processor seconds from the first launch to the end of the last."""
        result, seconds = self.ask("time", name)
        return unpacked(result), seconds


def packed(tensor):
    return tensor.dtype, tensor.shape, tensor.as_subclass(torch.Tensor).contiguous().flatten().view(torch.uint8).numpy()


def unpacked(parts):
    dtype, shape, data = parts
    return torch.from_numpy(data).view(dtype).reshape(shape)


def same_bits(one, other):
    return one.shape == other.shape and packed(one)[2].tobytes() == packed(other)[2].tobytes()


def children_of(process):
    return [child for file in Path(f"/proc/{process}/task").glob("*/children") for child in file.read_text().split()]


def simulator_process():
    (simulator,) = (each for script in children_of("self") for each in children_of(script))
    return simulator


def simulator_seconds():
    """Of its first thread, which simulates. The others only move messages."""
    return int(Path(f"/proc/{simulator_process()}/schedstat").read_text().split()[0]) / 1e9


def timed(case, device):
    tensors = case.upload(device)
    ttnn.to_torch(tensors[-1])  # an answer shows that the simulator has taken every write
    before = simulator_seconds()
    result = case.operation(*tensors)
    seconds = simulator_seconds() - before
    return packed(ttnn.to_torch(result)), seconds


def serve(connection):
    ttnn.device.EnablePersistentKernelCache()  # it goes by a kernel's name, and the vendor's do not change
    device = ttnn.open_device(device_id=0)
    while True:
        try:
            function, name = connection.recv()
        except EOFError:
            return
        connection.send(timed(CASES[name], device) if function == "time" else packed(CASES[name].run(device)))


if __name__ == "__main__":
    os.set_inheritable(int(sys.argv[1]), False)
    serve(Connection(int(sys.argv[1])))
