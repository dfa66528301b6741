"""A large output is written part by part."""

import numpy as np
from runs import MIB, RunTest, copy_job, names_in


class LargeTensors(RunTest):
    def write_copy(self, shape, cores=1, **layout):
        values = np.random.default_rng(0).integers(-128, 128, shape).astype(np.float32)
        np.save(self.folder / "a.npy", values)
        job = copy_job() | {"cores": cores}
        job["compute"]["runtime_args"] = ["@a.tiles"]
        job["buffers"]["a"] |= {"shape": shape, "fill": None, "input": "a.npy", **layout}
        job["buffers"]["out"] |= {"shape": shape, **layout}
        self.write_job(job)
        return values

    def test_a_copy_comes_back_whole(self):
        for shape, cores, layout in (
            ([4100, 70], 1, {}),
            ([3, 2050, 65], 7, {}),
            ([40, 5000], 3, {}),
            ([300, 5, 50], 1, {}),
            ([70001], 2, {}),
            ([2, 2100, 70], 1, {"layout": "row_major"}),
        ):
            with self.subTest(shape=shape):
                values = self.write_copy(shape, cores, **layout)
                self.run_job(0)
                np.testing.assert_array_equal(np.load(self.folder / "out/out.npy"), values, strict=True)

    def test_an_output_that_has_no_room_leaves_no_part(self):
        self.write_copy([8192, 32])
        self.run_job(0)
        self.assertIn("out.npy: cannot write it", self.run_job(2, file_size=MIB * 3 // 4))
        self.assertEqual(names_in(self.folder / "out"), [])
