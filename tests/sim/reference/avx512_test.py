"""`halving` against the instructions that the host's compiler gives `_mm512_reduce_add_ps`.

A processor with AVX-512 runs them as they are. On any other, the two that read a 512-bit register or fill one, which
only move data, become loads of the same halves. Every addition and shuffle stays the compiler's own.
"""

import ctypes
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from reference_jobs import ORDERS, reduce

SOURCE = """
#include <immintrin.h>
extern "C" float reduce_add(const float* lanes) { return _mm512_reduce_add_ps(_mm512_loadu_ps(lanes)); }
"""


def without_avx512(assembly):
    assembly = re.sub(r"vmovup[sd]\s+\(%rdi\), %zmm(\d+)", r"vmovups (%rdi), %ymm\1", assembly)
    assembly = re.sub(r"vextractf64x4\s+\$(?:0x)?1, %zmm\d+, (%ymm\d+)", r"vmovups 32(%rdi), \1", assembly)
    # Clang makes the first addition 512 bits wide, and then drops the upper half.
    return re.sub(r"vaddps.*", lambda line: line[0].replace("zmm", "ymm"), assembly)


def compiled(folder):
    compiler = os.environ["CXX"]
    flags = ["-O2", "-mavx512f", "-S", "-xc++", "-", "-o", "-"]
    assembly = subprocess.run([compiler, *flags], input=SOURCE, capture_output=True, text=True, check=True).stdout
    if "avx512f" not in Path("/proc/cpuinfo").read_text():
        assembly = without_avx512(assembly)
        assert "zmm" not in assembly, assembly
    library = folder / "reduce_add.so"
    subprocess.run([compiler, "-shared", "-xassembler", "-", "-o", library], input=assembly, text=True, check=True)
    function = ctypes.CDLL(str(library)).reduce_add
    function.argtypes, function.restype = [ctypes.c_void_p], ctypes.c_float
    return function


class Intrinsic(unittest.TestCase):
    def test_halving_alone_gives_its_bits(self):
        random = np.random.default_rng(1)
        shape = (100_000, 16)
        x = (random.normal(size=shape) * 2.0 ** random.integers(-12, 12, shape)).astype(np.float32)
        x[:1000] *= np.float32(2.0**-130)  # denormals
        with tempfile.TemporaryDirectory() as folder:
            function = compiled(Path(folder))
            sums = np.array([function(x.ctypes.data + 64 * row) for row in range(len(x))], np.float32)
        for order in ORDERS:
            differing = np.count_nonzero(reduce(x, order=order).view(np.uint32) != sums.view(np.uint32))
            if order == "halving":
                self.assertEqual(differing, 0)
            else:
                self.assertGreater(differing, len(x) // 4, order)
