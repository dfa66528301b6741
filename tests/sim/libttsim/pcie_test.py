"""The PCIe endpoint of both libraries, through the C interface."""

import ctypes
import itertools
import random
import unittest

from host import BLACKHOLE, MIB, TLB_REGISTERS, WORMHOLE, Host, assemble, sum_up_to, words


class BothChips:
    def setUp(self):
        self.host = Host(self.chip)
        self.addCleanup(self.host.exit)
        self.random = random.Random(7)

    def test_configuration_space(self):
        host = self.host
        self.assertEqual(host.pci_config_rd32(0, 0), self.chip.device_id << 16 | 0x1E52)
        self.assertEqual(host.pci_config_rd32(1 << 3, 0), 0xFFFFFFFF)
        for bar, size in zip((0, 2, 4), self.chip.bar_sizes, strict=True):
            for offset in (0x10 + 4 * bar, 0x14 + 4 * bar):
                host.pci_config_wr32(0, offset, 0xFFFFFFFF)
            self.assertEqual(host.bar(bar), (1 << 64) - size)
            host.pci_config_wr32(0, 0x10 + 4 * bar, 0)
            host.pci_config_wr32(0, 0x14 + 4 * bar, 0x100 * (bar + 1))
        host.write(self.chip.worker, 0x100, b"moved")
        self.assertEqual(host.read(self.chip.worker, 0x100, 5), b"moved")

    def test_every_window_keeps_its_own_target(self):
        written = []
        for window in self.chip.windows:
            tile, limit = self.random.choice([(self.chip.worker, MIB), ((0, 0), 2000 * MIB)])
            address = self.random.randrange(limit // 4096) * 4096 + 16 * window.index
            written.append((self.host.aim(window, tile, address), tile, address, self.random.randbytes(13)))
        for place, _, _, data in written:
            self.host.put(*place, data)
        for place, tile, address, data in written:
            direct = ctypes.create_string_buffer(len(data))
            self.host.tile_rd_bytes(*tile, address, direct, len(data))
            self.assertEqual((direct.raw, self.host.get(*place, len(data))), (data, data))

    def test_an_access_may_span_two_windows(self):
        first, second = self.chip.windows[1:3]
        self.host.aim(second, self.chip.worker, 0)
        self.host.put(*self.host.aim(first, (0, 0), first.size - 3), b"abcdef")
        self.assertEqual(self.host.read((0, 0), first.size - 3, 3), b"abc")
        self.assertEqual(self.host.read(self.chip.worker, 0, 3), b"def")

    def receivers(self, start, end, noc=0):
        mark = self.random.randbytes(8)
        self.host.put(*self.host.aim(self.chip.windows[3], end, 0x2000, noc, start), mark)
        return {tile for tile in itertools.product(*self.workers) if self.host.read(tile, 0x2000, 8) == mark}

    def test_multicast_reaches_the_workers_of_its_rectangle_on_either_noc(self):
        for _ in range(20):
            columns, rows = (sorted(self.random.choices(axis, k=2)) for axis in self.workers)
            low, high = zip(columns, rows, strict=True)
            inside = {
                (x, y) for x, y in itertools.product(*self.workers) if low[0] <= x <= high[0] and low[1] <= y <= high[1]
            }
            self.assertEqual(self.receivers(low, high), inside)
            self.assertEqual(self.receivers(high, low, noc=1), inside)

    def map_host_memory(self, region, base, size, offset):
        at = self.chip.iatu + 0x200 * region
        target = Host.MEMORY + offset
        self.host.put(2, at + 8, words(base, 0, base + size - 1, target & 0xFFFFFFFF, target >> 32))
        self.host.put(2, at + 4, words(1 << 31))

    def test_host_memory_is_reached_through_the_regions_of_the_iatu(self):
        self.map_host_memory(0, 0x4000_0000, 0x1000, 0x8000)
        self.map_host_memory(15, 0x4000_1000, 0x1000, 0x2000)
        address = self.chip.host_memory + 0x4000_0FFC
        self.host.write(self.chip.pcie, address, b"fourfive")
        self.assertEqual((self.host.memory[0x8FFC:0x9001], self.host.memory[0x2000:0x2004]), (b"four\0", b"five"))
        self.assertEqual(self.host.read(self.chip.pcie, address, 8), b"fourfive")

    def test_a_kernel_writes_to_host_memory(self):
        self.map_host_memory(0, 0, 0x1000, 0x3000)
        self.host.write(self.chip.worker, 0x4000, b"from the kernel!")
        stores = "".join(f"li a1, {value}; sw a1, {offset}(a0);" for offset, value in self.write_request)
        self.host.start(assemble(f"li a0, 0xFFB20000; {stores} j ."))
        self.host.clock(5000)
        self.assertEqual(self.host.memory[0x3040:0x3051], b"from the kernel!\0")

    def dma(self, registers, source, destination, size):
        doorbell, value, size_register, done_address, done_data = registers
        halves = [half for address in (source, destination) for half in (address & 0xFFFFFFFF, address >> 32)]
        self.host.memory[:4] = bytes(4)
        self.host.put(2, size_register, words(size, *halves))
        self.host.put(2, done_address, words(0, Host.MEMORY >> 32))
        self.host.put(2, done_data, b"done")
        self.host.put(2, doorbell, words(value))
        self.assertEqual((self.host.get(2, size_register, 4), self.host.memory[:4]), (bytes(4), b"done"))

    def test_dma_to_the_chip(self):
        self.host.memory[0x100:0x30104] = data = self.random.randbytes(0x30004)
        _, offset = self.host.aim(self.chip.windows[5], (0, 0), 0x1230_0040)
        self.dma(self.dma_to_chip, Host.MEMORY + 0x100, offset, len(data))
        self.assertEqual(self.host.read((0, 0), 0x1230_0040, len(data) + 1), data + b"\0")

    def test_few_polls_see_a_long_program_end(self):
        self.host.start(sum_up_to(80_000))
        self.assertEqual(self.host.poll(self.chip.worker, 0x1000), 80_000 * 80_001 // 2)


class Blackhole(BothChips, unittest.TestCase):
    chip = BLACKHOLE
    workers = ([*range(1, 8), *range(10, 17)], range(2, 12))
    dma_to_chip = (0x104, 1, 0x11C, 0x190, 0x1A8)
    write_request = (
        (0, 0x4000),
        (8, 1 | 2 << 6),
        (12, 0x40),
        (16, 1 << 28),
        (20, 19 | 24 << 6),
        (28, 2),
        (32, 16),
        (64, 1),
    )

    def test_strided_multicast(self):
        strides = TLB_REGISTERS + 210 * 12 + 3 * 4
        self.host.put(0, strides, words(1 | 1 << 2 | 2 << 4 | 1 << 6))
        self.assertEqual(self.receivers((1, 2), (6, 5)), set(itertools.product((1, 3, 5), (2, 3, 5))))
        self.host.put(0, strides, words(3 << 8 | 2 << 13 | 1 << 17 | 1 << 19))
        self.assertEqual(self.receivers((2, 2), (3, 3)), {(2, 2), (2, 3), (3, 3)})


class Wormhole(BothChips, unittest.TestCase):
    chip = WORMHOLE
    workers = (range(18, 26), range(18, 28))
    dma_to_chip = (0x30, 0, 0x308, 0xCC, 0xDC)
    write_request = ((0, 0x4000), (4, 18 << 4 | 18 << 10), (12, 0x40), (16, 8 | 3 << 10), (28, 2), (32, 16), (40, 1))

    def test_dma_to_the_host(self):
        self.host.write(self.chip.worker, 0x800, data := self.random.randbytes(0x20008))
        _, offset = self.host.aim(self.chip.windows[170], self.chip.worker, 0x800)
        self.dma((0x10, 0, 0x208, 0x60, 0x70), offset, Host.MEMORY + 0x100, len(data))
        self.assertEqual(self.host.memory[0x100 : 0x101 + len(data)], data + b"\0")

    def test_bar_4_repeats_the_top_of_bar_0(self):
        _, offset = self.host.aim(self.chip.windows[185], self.chip.worker, 0x40)
        self.host.put(4, offset - 480 * MIB, b"alias")
        self.assertEqual(self.host.read(self.chip.worker, 0x40, 5), b"alias")
