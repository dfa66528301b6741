import json
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest
import tilesim
from sample_jobs import EXAMPLES, FIXED, FOUNDING, VALUES, copy_job, scripted_job


def test_the_founding_bug_is_an_exception_with_the_result():
    with pytest.raises(tilesim.KernelError, match=r"(?s)TEN-4245.*kernel\.cpp:24.*zeros") as raised:
        tilesim.run(FOUNDING)
    result = pickle.loads(pickle.dumps(raised.value)).result  # as a process pool passes it on
    finding = next(each for each in result.findings if each.severity == "error")
    assert (finding.rule, finding.source.line, finding.thread) == ("TEN-4245", 24, "math")
    assert not result.passed and not result.outputs["out"].any()


def test_the_fix_passes_and_writes_no_file(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    result = tilesim.run(str(FOUNDING), FIXED)
    np.testing.assert_array_equal(result.outputs["out"], np.load(FOUNDING.with_name("ramp.npy")))
    assert result.passed and result.cycles > 0
    assert os.listdir() == [] and capfd.readouterr() == ("", "")


def test_files_and_report_equal_the_commands(tmp_path):
    command = [os.environ["TILESIM"], "run", FOUNDING, "--trace", "vcd,json", "--out", tmp_path / "command"]
    assert subprocess.run(command, capture_output=True).returncode == 1
    result = tilesim.run(FOUNDING, check=False, out=tmp_path / "python", trace=["vcd", "json"])
    for name in ("out.npy", "trace.vcd", "trace.jsonl"):
        assert (tmp_path / "python" / name).read_bytes() == (tmp_path / "command" / name).read_bytes()
    report = json.loads((tmp_path / "command/report.json").read_text())
    assert result.report | {"simulation_seconds": 0} == report | {"simulation_seconds": 0}

    with pytest.raises(tilesim.InputError):
        tilesim.run(FOUNDING, {"chip": "none"}, out=tmp_path / "python")
    assert not (tmp_path / "python/report.json").exists()


def test_a_dict_takes_its_paths_from_base_and_is_left_unchanged():
    job = json.loads(FOUNDING.read_text())
    assert tilesim.run(job, FIXED, base=FOUNDING.parent).passed
    assert job == json.loads(FOUNDING.read_text())


def test_overrides_carry_arrays_into_a_job_file():
    a, b = np.random.default_rng(1).integers(-60, 60, (2, 128, 32))
    arrays = {"buffers.a.input": a, "buffers.b.input": b, "buffers.out.expect": a + b}
    np.testing.assert_array_equal(tilesim.run(EXAMPLES / "add/job.json", arrays).outputs["out"], a + b)
    result = tilesim.run(EXAMPLES / "add/job.json", arrays | {"buffers.out.expect": a - b}, check=False)
    assert result.report["outputs"]["out"]["comparison"]["wrong"] == np.count_nonzero(b)


def test_numpy_scalars_and_infinities_are_numbers():
    fill = {"buffers.a.input": None, "buffers.a.fill": np.float32("-inf"), "buffers.a.shape": [np.int64(64), 96]}
    assert (tilesim.run(copy_job(VALUES), fill).outputs["out"] == -np.inf).all()


def test_bytes_stand_for_raw_files():
    program = tilesim.run(scripted_job(0)).report["programs"]["brisc"]
    bits = {"address": 0x100000, "format": "raw", "input": b"\x00\xff\x07", "output": True}
    job = {"elf": {"brisc": program, "done": [{"address": 0x100010, "value": 1}]}, "buffers": {"bits": bits}}
    job["max_cycles"] = 10
    assert tilesim.run(job, check=False).outputs["bits"].tolist() == [0, 255, 7]
    with pytest.raises(tilesim.InputError, match="tobytes"):
        tilesim.run(job, {"buffers.bits.input": np.arange(3)})


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"buffers.a.formt": "Float32"}, "format"),
        ({"buffers.a.input": VALUES * 1j}, r"buffers\.a\.input: <array 1>: .*not a real number type"),
        ({"buffers.a.input": np.array([[None]])}, "not a real number type"),
        ({"buffers.a.input": np.zeros((0, 32))}, r"buffers\.a\.input"),
        ({"buffers.a.input": np.broadcast_to(0.0, (1 << 20, 1 << 20))}, r"buffers\.a\.input.*(limit|most|more than)"),
        ({"buffers.out.expect": VALUES.T}, r"\[96, 64\].*\[64, 96\]"),
        ({"buffers.a.pages": {2}}, r"buffers\.a\.pages: .*set"),
        ({"trace.formats": "vcd"}, "out="),
    ],
)
def test_bad_input_names_its_place_and_cause(overrides, message):
    with pytest.raises(tilesim.InputError, match=message):
        tilesim.run(copy_job(VALUES), overrides)


def test_a_dicts_errors_have_no_line_number():
    with pytest.raises(tilesim.InputError, match=r"^<job>: buffers\.a\.format: .*Float16_b"):
        tilesim.run(copy_job(VALUES, "Float16_c"))
    job = {}
    job["compute"] = job
    with pytest.raises(tilesim.InputError, match="nested"):
        tilesim.run(job)


def test_the_compilers_errors_are_raised_and_its_warnings_logged(tmp_path, caplog):
    (tmp_path / "kernel.cpp").write_text("#warning careful\nvoid kernel_main() {}\n")
    job = {"compute": {"source": "kernel.cpp"}}
    tilesim.run(job, base=tmp_path)
    assert "careful" in caplog.text
    (tmp_path / "kernel.cpp").write_text("void kernel_main() { no_such_name; }\n")  # an edit between runs counts
    with pytest.raises(tilesim.InputError, match="(?s)kernel.cpp.*no_such_name"):
        tilesim.run(job, base=tmp_path)


def test_each_fault_has_its_class(monkeypatch):
    with pytest.raises(tilesim.HangError) as raised:
        tilesim.run(copy_job(VALUES), {"compute.runtime_args": [7]})
    assert raised.value.result.status == "hang"
    with pytest.raises(tilesim.UnmodelledError, match="SFPNOT"):
        tilesim.run(scripted_job(2))
    assert tilesim.run(copy_job(VALUES, expect=VALUES), peer=os.environ["TILESIM_MOCK_PEER"]).cycles is None
    monkeypatch.setenv("MOCK_PEER", "refuse")
    with pytest.raises(tilesim.PeerError, match="ERROR"):
        tilesim.run(copy_job(VALUES), peer=os.environ["TILESIM_MOCK_PEER"])


def test_the_manuals_examples_run(tmp_path):
    page = (EXAMPLES.parent / "docs/python.md").read_text()
    blocks = [part.partition("```")[0] for part in page.split("```python\n")[1:]]
    assert blocks
    (tmp_path / "manual_test.py").write_text("\n".join(blocks))
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", tmp_path / "manual_test.py"]
    result = subprocess.run(command, cwd=EXAMPLES.parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_job_on_several_cores():
    job = EXAMPLES / "split-add/job.json"
    result = tilesim.run(job, {"cores": [[0, 0], [2, 3]]})
    np.testing.assert_array_equal(result.outputs["out"], np.load(EXAMPLES / "add/expected.npy"))
    assert [each["on"] for each in result.report["kernels"][0]["cores"]] == ["1-2", "3-5"]
    assert {each.on for each in tilesim.run(FOUNDING, {"cores": "2,3"}, check=False).findings} == {("3-5",)}
