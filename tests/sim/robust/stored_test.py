"""What a release has stored opens in every later one.

Never remake a file in stored/. Where a format must change, give it a new version, migrate the old one as it is read,
and add a file. capture-N is launch 3 of captures_test.cpp's first test, with state files of version N. Its result
depends on DRAM, a register, local RAM, a GPR and a stream register, as earlier launches left them.
"""

import shutil
from pathlib import Path

from runs import RunTest

STORED = Path(__file__).resolve().parent / "stored"


class Captures(RunTest):
    def setUp(self):
        super().setUp()
        shutil.unpack_archive(STORED / "capture-1.tar.xz", self.folder)

    def test_version_1_replays(self):
        self.assertIn("dram_0_0_40000: 64 bytes as expected", self.run_job(0))

    def test_a_later_version_is_refused_by_name(self):
        state = self.folder / "capture/1-2.state"
        state.write_bytes(state.read_bytes().replace(b"tile state 1", b"tile state 9", 1))
        self.assertRegex(self.run_job(2), r"state\.1-2.*not version 1")
