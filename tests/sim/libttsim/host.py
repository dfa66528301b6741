"""A host for libtilesim_CHIP.so. Its facts come from the ISA documentation and tt-umd, and none from the library."""

import ctypes
import os
import struct
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ["TILESIM"]).parents[1]
SOFT_RESET = 0xFFB121B0
ALL_HELD = 0x47800
TLB_REGISTERS = 0x1FC00000
MIB = 1 << 20


@dataclass(frozen=True)
class Window:
    index: int
    bar: int
    start: int
    size: int
    x_bit: int


@dataclass(frozen=True)
class Chip:
    name: str
    device_id: int
    grid: tuple
    bar_sizes: tuple
    groups: tuple  # BAR, count, size, and the first bit of x_end
    tlb_bytes: int
    multicast_bit: int  # after x_end
    worker: tuple  # the first, translated
    pcie: tuple
    host_memory: int
    iatu: int

    @property
    def library(self):
        return BUILD / f"lib/tilesim/{self.name}/libtilesim_{self.name}.so"

    @property
    def windows(self):
        windows, ends = [], {0: 0, 4: 0}
        for bar, count, size, x_bit in self.groups:
            for _ in range(count):
                windows.append(Window(len(windows), bar, ends[bar], size, x_bit))
                ends[bar] += size
        return windows


BLACKHOLE = Chip(
    name="blackhole",
    device_id=0xB140,
    grid=(17, 12),
    bar_sizes=(512 * MIB, MIB, 32768 * MIB),
    groups=((0, 202, 2 * MIB, 43), (4, 8, 4096 * MIB, 32)),
    tlb_bytes=12,
    multicast_bit=26,
    worker=(1, 2),
    pcie=(19, 24),
    host_memory=4 << 58,
    iatu=0x1000,
)
WORMHOLE = Chip(
    name="wormhole",
    device_id=0x401E,
    grid=(10, 12),
    bar_sizes=(512 * MIB, MIB, 32 * MIB),
    groups=((0, 156, MIB, 16), (0, 10, 2 * MIB, 15), (0, 20, 16 * MIB, 12)),
    tlb_bytes=8,
    multicast_bit=25,
    worker=(18, 18),
    pcie=(0, 3),
    host_memory=8 << 32,
    iatu=0x1200,
)

U32, U64, POINTER = ctypes.c_uint32, ctypes.c_uint64, ctypes.c_void_p
Callback = ctypes.CFUNCTYPE(None, U64, POINTER, U32)
ARGUMENTS = {
    "init": [],
    "exit": [],
    "set_pci_dma_mem_callbacks": [Callback, Callback],
    "pci_config_rd32": [U32, U32],
    "pci_config_wr32": [U32, U32, U32],
    "pci_mem_rd_bytes": [U64, POINTER, U32],
    "pci_mem_wr_bytes": [U64, POINTER, U32],
    "tile_rd_bytes": [U32, U32, U64, POINTER, U32],
    "tile_wr_bytes": [U32, U32, U64, POINTER, U32],
    "clock": [U32],
}


def words(*values):
    return struct.pack(f"<{len(values)}I", *values)


class Host:
    """Has the interface's functions as methods, and 1 MiB of memory at `MEMORY`."""

    MEMORY = 0x77_0000_0000

    def __init__(self, chip=BLACKHOLE, path=None, has_memory=True):
        self.chip = chip
        self.window = chip.windows[0]
        library = ctypes.CDLL(str(path or chip.library))
        for name, arguments in ARGUMENTS.items():
            function = getattr(library, "libttsim_" + name)
            function.argtypes, function.restype = arguments, U32
            setattr(self, name, function)
        self.memory = ctypes.create_string_buffer(MIB)
        self.callbacks = (
            Callback(lambda address, data, size: ctypes.memmove(data, self.pointer(address, size), size)),
            Callback(lambda address, data, size: ctypes.memmove(self.pointer(address, size), data, size)),
        )
        if has_memory:
            self.set_pci_dma_mem_callbacks(*self.callbacks)
        self.init()

    def pointer(self, address, size):
        assert 0 <= address - self.MEMORY <= MIB - size, hex(address)
        return ctypes.addressof(self.memory) + address - self.MEMORY

    def bar(self, number):
        offset = 0x10 + 4 * number
        return self.pci_config_rd32(0, offset + 4) << 32 | self.pci_config_rd32(0, offset) & ~15

    def get(self, bar, offset, size):
        data = ctypes.create_string_buffer(size)
        self.pci_mem_rd_bytes(self.bar(bar) + offset, data, size)
        return data.raw

    def put(self, bar, offset, data):
        self.pci_mem_wr_bytes(self.bar(bar) + offset, data, len(data))

    def aim(self, window, tile, address, noc=0, start=None):
        """Returns the BAR and the offset at which the address then lies."""
        x, y = start or (0, 0)
        fields = tile[0] | tile[1] << 6 | x << 12 | y << 18 | noc << 24 | bool(start) << self.chip.multicast_bit
        bits = (address // window.size | fields << window.x_bit).to_bytes(self.chip.tlb_bytes, "little")
        self.put(0, TLB_REGISTERS + window.index * len(bits), bits)
        return window.bar, window.start + address % window.size

    def read(self, tile, address, size):
        return self.get(*self.aim(self.window, tile, address), size)

    def write(self, tile, address, data):
        self.put(*self.aim(self.window, tile, address), data)

    def word(self, tile, address):
        return int.from_bytes(self.read(tile, address, 4), "little")

    def start(self, code, tile=None):
        """Starts BRISC."""
        self.write(tile or self.chip.worker, 0, code)
        self.write(tile or self.chip.worker, SOFT_RESET, words(ALL_HELD & ~0x800))

    def poll(self, tile, address):
        """Waits as tt-umd does, with one clock for each read. Returns the word once it is not 0."""
        for _ in range(50):
            if word := self.word(tile, address):
                return word
            self.clock(1)
        raise TimeoutError


def assemble(source):
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-march=rv32im", "-mabi=ilp32", "-nostdlib", "-Wl,-Ttext=0,-e0", "-x", "assembler"]
        subprocess.run(["riscv64-unknown-elf-gcc", *flags, "-"], input=source + "\n", text=True, cwd=folder, check=True)
        subprocess.run(["riscv64-unknown-elf-objcopy", "-O", "binary", "a.out", "code"], cwd=folder, check=True)
        return Path(folder, "code").read_bytes()


def sum_up_to(count, address=0x1000):
    return assemble(
        f"li a0, {count}; 1: add a1, a1, a0; addi a0, a0, -1; bnez a0, 1b; li a2, {address}; sw a1, (a2); j ."
    )


def in_child(script):
    """For what ends the process."""
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), str(BUILD / "python")])}
    command = [sys.executable, "-B", "-c", "from host import *\n" + script]
    return subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)


SCRATCH = tempfile.TemporaryDirectory()
os.environ.update(TILESIM_QUIET="1", TILESIM_OUT=SCRATCH.name)
