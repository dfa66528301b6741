"""A second run that must give the same outputs."""

from suites import SuiteTest, copy_job

NO_EXPECTATION = ("--set", "buffers.out.expect=null")


class SameAs(SuiteTest):
    def test_the_two_chips_agree_on_a_copy(self):
        self.write("job.json", copy_job())
        self.suite("--set", "same_as.chip=wormhole")

    def test_a_difference_is_named_unless_a_tolerance_covers_it(self):
        self.write("job.json", copy_job(same_as={"chip": "wormhole", "buffers": {"a.fill": 1.5}}))
        text = " ".join(self.suite(*NO_EXPECTATION, code=1).split())
        self.assertIn("out differs with chip=wormhole, buffers.a.fill=1.5: 1024 of 1024 values", text)
        self.assertIn("is 1 here and 1.5 there", text)
        self.suite(*NO_EXPECTATION, "--set", "same_as.atol=0.5")
        self.suite(*NO_EXPECTATION, "--set", "same_as.rtol=0.4", code=1)

    def test_the_second_run_must_pass_and_have_the_same_shapes(self):
        for change, words in (
            ({"compute.runtime_args": [2]}, "with compute.runtime_args=[2]: hang"),
            ({"buffers.out.shape": [16, 32]}, "another shape"),
        ):
            with self.subTest(change):
                self.write("job.json", copy_job(same_as=change))
                self.assertIn(words, self.suite(*NO_EXPECTATION, code=1))

    def test_bad_settings_are_refused(self):
        for same_as, words in (
            ({}, "what the second run changes"),
            ("wormhole", "same_as"),
            ({"chip": "wormhol"}, '"wormhole"'),
            ({"chip": "wormhole", "atol": -1}, "a tolerance is"),
        ):
            with self.subTest(same_as):
                self.write("job.json", copy_job(same_as=same_as))
                self.assertIn(words, self.suite(code=2))
