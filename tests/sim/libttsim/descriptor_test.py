"""The soc descriptor beside the library."""

import tempfile
import unittest
from pathlib import Path

import yaml
from host import BLACKHOLE, WORMHOLE, in_child

SMALL = """\
arch_name: BLACKHOLE
grid: {x_size: 17, y_size: 12}
functional_workers: [3-4, 2-4]
harvested_workers: [1-4]
dram: [[0-0, 0-1], [9-0]]
eth: [1-1]
arc: []
worker_l1_size: 1572864
eth_l1_size: 262144
dram_bank_size: 1048576
"""


def run_with(descriptor, script=""):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "soc_descriptor.yaml").write_bytes(descriptor.encode())
        Path(folder, "link.so").symlink_to(BLACKHOLE.library)
        return in_child(f"host = Host(path='{folder}/link.so')\n{script}")


class Descriptors(unittest.TestCase):
    def test_ours_name_each_place_once(self):
        for chip, workers, channels in ((BLACKHOLE, 140, 8), (WORMHOLE, 80, 6)):
            found = yaml.safe_load(chip.library.with_name("soc_descriptor.yaml").read_text())
            lists = found["dram"] + [found[key] for key in ("functional_workers", "eth", "pcie", "arc", "router_only")]
            everywhere = [f"{x}-{y}" for x in range(chip.grid[0]) for y in range(chip.grid[1])]
            self.assertCountEqual([place for places in lists for place in places], everywhere)
            self.assertEqual((len(found["functional_workers"]), len(found["dram"])), (workers, channels))

    def test_a_reduced_grid_has_what_it_lists_however_it_is_saved(self):
        script = """
host.start(sum_up_to(10), (3, 4))
host.write((0, 1), 0xFFFFC, words(9))
print(host.poll((3, 4), 0x1000), host.word((0, 0), 0xFFFFC), host.word((9, 0), 0xFFFFC))
"""
        for text in (SMALL, "\ufeff" + SMALL.replace("\n", "\r\n").replace("BLACKHOLE", "Blackhole")):
            done = run_with(text, script)
            self.assertEqual((done.returncode, done.stdout), (0, "55 9 0\n"), done.stderr)

    def test_a_reduced_grid_has_nothing_else(self):
        for place in ("(1, 4), 0", "(1, 2), 0", "(0, 0), 0x100000"):
            done = run_with(SMALL, f"host.word({place})")
            self.assertIn("nothing answers", done.stderr)
            self.assertEqual(done.returncode, 3)

    def test_an_ethernet_tile_has_memory_and_no_link_but_does_not_run(self):
        script = """
host.write((1, 1), 0x20000, words(5))
print(host.word((20, 25), 0x20000), host.word((1, 1), 0x7CC04), flush=True)
host.write((1, 1), SOFT_RESET, words(0x1000))
"""
        done = run_with(SMALL, script)
        self.assertEqual((done.returncode, done.stdout), (3, "5 2\n"))
        self.assertIn("`eth: []`", done.stderr)

    def test_a_mistake_is_named_with_its_place(self):
        for right, wrong, message in [
            (SMALL, "", ".yaml: the key arch_name is missing"),
            ("BLACKHOLE", "QUASAR", '.yaml:1:12: arch_name is "QUASAR"'),
            ("x_size: 17", "x_size: 300", ".yaml:2:16: x_size must be a whole number from 1 to 17"),
            ("[3-4, 2-4]", "[]", ".yaml:3:21: functional_workers must be a list with at least one entry"),
            ("2-4]", "2-12]", ".yaml:3:27: 2-12 lies outside the grid of 17 by 12"),
            ("2-4]", "[2, 4]]", ".yaml:3:27: each entry of functional_workers must be a place"),
            ("[9-0]", "[2-4]", ".yaml:5:21: 2-4 is already listed under functional_workers"),
            ("[9-0]]", "[9-0]", "this is not valid YAML"),
            ("eth: [1-1]", "eth: 1-1", ".yaml:6:6: eth must be a list of places"),
            ("1048576", "-1", ".yaml:10:17: dram_bank_size must be a whole number"),
            (SMALL, "[" * 100_000, "this is not valid YAML"),
            (
                SMALL,
                WORMHOLE.library.with_name("soc_descriptor.yaml").read_text(),
                "describes wormhole, but the library",
            ),
        ]:
            with self.subTest(message):
                done = run_with(SMALL.replace(right, wrong))
                self.assertIn(message, done.stderr)
                self.assertEqual(done.returncode, 2)
