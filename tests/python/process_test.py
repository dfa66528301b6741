"""The package as a guest in a long-lived process: threads, forks, signals and memory."""

import ctypes
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import tilesim
from sample_jobs import FOUNDING, VALUES, copied, copy_job, scripted_job


def test_this_suite_runs_under_xdist(worker_id):
    assert worker_id.startswith("gw")


def test_threads_get_their_own_results():
    tensors = [VALUES + offset for offset in range(24)]
    with ThreadPoolExecutor(6) as pool:
        np.testing.assert_array_equal(list(pool.map(copied, tensors)), tensors)


def test_forked_workers_run_after_their_parent():
    copied(VALUES)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        np.testing.assert_array_equal(pool.map(copied, [VALUES, VALUES + 1]), [VALUES, VALUES + 1])


def test_ctrl_c_ends_a_run_and_the_next_one_works(tmp_path):
    tilesim.run(scripted_job(0))  # compiles it
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with it ignored
    with pytest.raises(KeyboardInterrupt):
        tilesim.run(scripted_job(1), out=tmp_path, trace="json")
    signal.signal(signal.SIGINT, previous)
    assert os.listdir(tmp_path) == []
    np.testing.assert_array_equal(copied(VALUES), VALUES)


def test_a_process_exits_while_a_daemon_thread_runs():
    script = """
import threading, time, tilesim, sample_jobs
tilesim.run(sample_jobs.scripted_job(0))
threading.Thread(target=tilesim.run, args=[sample_jobs.scripted_job(1)], daemon=True).start()
time.sleep(0.2)
"""
    result = subprocess.run([sys.executable, "-c", script], cwd=os.path.dirname(__file__), capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")


class HeapCounts(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in "arena b c d mapped f g allocated i j".split()]  # noqa: SIM905


def resources():
    """Bytes that malloc has handed out, Python's own blocks, memory mappings and open files."""
    gc.collect()
    sys._clear_type_cache()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = HeapCounts
    heap = mallinfo()
    with open("/proc/self/maps") as maps:
        mappings = len(maps.readlines())
    return np.array(
        [heap.allocated + heap.mapped, sys.getallocatedblocks(), mappings, len(os.listdir("/proc/self/fd"))]
    )


def test_runs_leave_nothing_behind():
    def rounds(count):
        for _ in range(count):
            copied(VALUES)
            tilesim.run(FOUNDING, check=False)
            for job in (scripted_job(2), copy_job(VALUES * 1j)):
                try:
                    tilesim.run(job)
                except tilesim.Error:
                    continue
                pytest.fail("the job should be refused")
        return resources()

    before = rounds(10)
    growth = rounds(50) - before
    assert (growth <= [20_000, 45, 10, 0]).all(), growth
