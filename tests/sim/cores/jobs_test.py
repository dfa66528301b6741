"""Kernels on several cores, and the tensors that they share."""

import random

import numpy as np
from cores import EXAMPLES, CoresTest, copying, relay, whole_numbers


class Shares(CoresTest):
    def test_the_example_passes(self):
        self.assertIn("3 cores", self.tilesim(0, "run", EXAMPLES / "split-add/job.json"))

    def test_any_split_copies_the_tensor(self):
        choose = random.Random(7)
        for _ in range(8):
            cores = choose.randint(2, 20)
            x = whole_numbers(choose.randint(cores, 40), choose.randint(1, 3), seed=cores)
            job = {"cores": cores, **copying(shape=x.shape)}
            for buffer in job["buffers"].values():
                buffer["memory"] = choose.choice(["dram", "l1"])
            split = choose.choice(["tiles", "rows"])
            with self.subTest(job=job, split=split):
                self.run_job(job, "--set", f"buffers.*.split={split}", x=x)
                self.assert_output(x)

    def test_the_whole_grid_runs(self):
        x = whole_numbers(140)
        self.run_job({"cores": "all", **copying(shape=x.shape)}, x=x)
        self.assert_output(x)
        self.assertEqual(len({each["on"] for each in self.read("report.json")["kernels"][0]["cores"]}), 140)

    def test_an_input_can_go_whole_to_each_core_in_the_order_named(self):
        x = whole_numbers(2)
        job = {"cores": [[1, 0], "3-3", "0,0"], **copying(shape=[192, 32])}
        self.run_job(job, "--set", "buffers.a.split=none", x=x)
        self.assert_output(np.tile(x, (3, 1)))
        self.assertEqual(
            [each["on"] for each in self.read("report.json")["kernels"][0]["cores"]], ["2-2", "3-3", "1-2"]
        )

    def test_a_later_kernel_can_split_an_output_anew(self):
        x = whole_numbers(12)
        first = {"cores": 5, **copying(shape=x.shape, output="middle")}
        second = {"cores": "3,0:5,0", **copying(shape=x.shape, source="@middle")}
        self.run_job({"kernels": [first, second]}, x=x)
        self.assert_output(x)
        text = self.run_job({"kernels": [first, second]}, "--set", "kernels.0.buffers.middle.memory=l1", code=2)
        self.assertIn("lies in the L1 of several", text)

    def test_groups_run_at_once(self):
        x, y = whole_numbers(1, seed=1), whole_numbers(1, seed=2)
        waiting = {"cores": "0,0", **relay({"all": (1, None)}, shape=x.shape)}
        sending = {"cores": "5,5", **relay({"all": (0, "0,0")}, source="y.npy", shape=x.shape, output="own")}
        self.run_job({"semaphores": [0, 1], "groups": [waiting, sending]}, x=x, y=y)
        self.assert_output(y, "own")
        self.assert_output(y)

    def test_a_soc_descriptor_gives_the_logical_grid(self):
        (self.folder / "soc.yaml").write_text(
            "arch_name: BLACKHOLE\ngrid: {x_size: 17, y_size: 12}\ndram: [[0-0], [9-0]]\n"
            "functional_workers: [3-2, 5-2, 3-4, 5-4]\nworker_l1_size: 1572864\ndram_bank_size: 1073741824\n"
        )
        x = whole_numbers(4)
        self.run_job({"soc_descriptor": "soc.yaml", "cores": "1,0:1,1", **copying(shape=x.shape)}, x=x)
        self.assert_output(x)
        self.assertEqual([each["on"] for each in self.read("report.json")["kernels"][0]["cores"]], ["5-2", "5-4"])

    def test_a_finding_on_many_cores_is_one_entry(self):
        job = EXAMPLES / "row-reduce/job.json"
        self.tilesim(1, "run", job)
        alone = self.read("report.json")["findings"]
        np.save(self.folder / "x.npy", np.ones((192, 32), np.float32))
        changes = ["cores=6", f"buffers.x.input={self.folder}/x.npy", "buffers.scaler.split=none"]
        changes += ["buffers.out.expect=null", "buffers.out.shape=[192,32]"]
        text = self.tilesim(1, "run", job, *(f"--set={change}" for change in changes))
        folded = self.read("report.json")["findings"]
        self.assertIn("TEN-4245", [each["rule"] for each in alone])
        self.assertCountEqual(
            [(each["rule"], each["pc"], each["count"], len(each["on"])) for each in folded],
            [(each["rule"], each["pc"], 6 * each["count"], 6) for each in alone],
        )
        self.assertIn("on 6 cores (1-2:6-2)", text)


class Mistakes(CoresTest):
    def test_each_is_named(self):
        x = whole_numbers(4)
        for change, words in {
            "cores=14,0": "no logical core 14,0; the last is 13,9",
            "cores=8-2": "no Tensix core at 8-2",
            "cores=3,0:0,0": "top left corner first",
            "cores=0,0 1-2": "core 1-2 is named twice",
            "cores=141": "from 1 to 140",
            "cores=left": '"left" names no core',
            "cores=5": "5 cores cannot share 4 tiles",
            "buffers.a.split=3": "no multiple of 3",
            "buffers.out.split=none": "every core would write the whole output",
            'compute.runtime_args={"0,0": [1]}': "core 1,0 has no arguments",
            'compute.runtime_args={"all": [1], "2,0": [1]}': "not one core among 2 cores",
            'compute.runtime_args=["@a.tile"]': 'did you mean "@a.tiles"',
            'compute.runtime_args=["@core(0,0).z"]': "is not a core's coordinate",
            "trace.cores=3,3": "not one core among",
        }.items():
            with self.subTest(change):
                text = self.run_job({"cores": 2, **copying(shape=x.shape)}, "--set", change, code=2, x=x)
                self.assertIn(words, text)

    def test_two_groups_cannot_share_a_core(self):
        groups = [{"cores": 2, **copying(shape=[64, 32], output=name)} for name in ("one", "other")]
        self.assertIn("core 1-2 already runs", self.run_job({"groups": groups}, code=2, x=whole_numbers(2)))
