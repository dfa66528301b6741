"""Runs each line of the table in docs/field-bugs.md that says which command names a cause."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = (ROOT / "docs/field-bugs.md").read_text()
LINES = re.findall(r"^\| `([\w-]+)` \| `(tilesim .*?)` \| (.*) \|$", PAGE, re.MULTILINE)


class Causes(unittest.TestCase):
    def test_every_pair_has_a_line(self):
        pairs = {job.parent.name for job in ROOT.glob("examples/field-bugs/*/wrong.json")}
        self.assertEqual({case for case, _, _ in LINES}, pairs)

    def test_each_command_names_its_cause(self):
        examples = shutil.copytree(ROOT / "examples", Path(self.enterContext(tempfile.TemporaryDirectory()), "copy"))
        for case, command, words in LINES:
            with self.subTest(command, case=case):
                arguments = [os.environ["TILESIM"], *shlex.split(command)[1:]]
                done = subprocess.run(arguments, cwd=examples / "field-bugs" / case, capture_output=True, text=True)
                self.assertIn(done.returncode, (0, 1), done.stderr)
                phrases = re.findall(r"`(.*?)`", words)
                self.assertTrue(phrases)
                for phrase in phrases:
                    self.assertIn(phrase, " ".join(done.stdout.split()))
