"""A kernel that overwrites what the host reads back ends with a verdict, whatever watches it."""

import json
import os
from pathlib import Path

from runs import RunTest, copy_job

COMMANDS = (["run", "--trace", "json,vcd,perfetto,html", "--set", "checks=all"], ["profile"], ["races"])


class Scribble(RunTest):
    def test_every_command_survives(self):
        job = {**copy_job(), "max_cycles": 20000}
        del job["buffers"]["out"]
        job["compute"]["source"] = str(Path(__file__).resolve().parent / "kernels/scribble.cpp")
        reports = 0
        for seed in range(int(os.environ.get("SCRIBBLE_SEEDS", 6))):
            job["compute"]["runtime_args"] = [seed]
            self.write_job(job)
            for command in COMMANDS:
                with self.subTest(seed=seed, command=command[0]):
                    process = self.start(command[0], "job.json", *command[1:], memory=2 << 30)
                    output = self.finish(process, 0, 1, 3)
                    self.assertNotRegex(output, "error in tilesim|not enough memory")
                    if command[0] == "run" and process.returncode != 3:
                        reports += "status" in json.loads((self.folder / "out/report.json").read_text())
        self.assertGreater(reports, 1)
