#!/usr/bin/env python3
"""Holds `compat` against cuobjdump on NVIDIA's own libraries, and against the names in one of Debian's ROCm."""

import json
import os
import re
import resource
import shutil
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path

TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


def targets_of(path):
    command = [os.environ["DIESHOT_CLI"], "compat", path, "--json", "--from", "example:h100"]
    return set(json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["targets"])


class RealBinaries(unittest.TestCase):
    def test_nvidias_libraries(self):
        if not shutil.which("cuobjdump") or not (TOOLKIT / "lib64/libcublas.so").exists():
            self.skipTest("It needs cuobjdump, and a CUDA toolkit in CUDA_HOME")
        for name in ("cublas", "cublasLt", "cufft", "curand"):
            path = TOOLKIT / f"lib64/lib{name}.so"
            listing = subprocess.run(["cuobjdump", path], capture_output=True, text=True, check=True).stdout
            entries = re.findall(r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)", listing)
            with self.subTest(name):
                self.assertEqual(
                    targets_of(path), {("sm_" if kind == "elf" else "compute_") + arch for kind, arch in entries}
                )

    def test_debians_rocrand(self):
        path = next(Path("/usr/lib").glob("*/librocrand.so.1"))
        named = {name.decode() for name in re.findall(rb"amdgcn-amd-amdhsa--(gfx\w+(?::\w+[+-])*)", path.read_bytes())}
        self.assertGreater(len(named), 3)
        self.assertEqual(targets_of(path), named)

    def test_a_large_wheel_is_streamed(self):
        library = next(iter(TOOLKIT.glob("lib64/libcublasLt.so")), None) or self.skipTest(
            "It needs cuBLASLt in CUDA_HOME"
        )
        wheel = Path(self.enterContext(tempfile.TemporaryDirectory()), "large.whl")
        with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for copy in range(2**31 // library.stat().st_size + 1):
                archive.write(library, f"large/lib{copy}.so")

        command = [os.environ["DIESHOT_CLI"], "compat", wheel, "--json", "--from", "example:h100"]
        start = time.monotonic()
        # It may write no file at all.
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        ) as process:
            answer = json.load(process.stdout)
            peak = os.wait4(process.pid, 0)[2].ru_maxrss >> 10
        print(f"{wheel.stat().st_size >> 20} MiB packed: {time.monotonic() - start:.1f} s, {peak} MiB")
        self.assertEqual(set(answer["targets"]), targets_of(library))
        self.assertLess(peak, 100)


if __name__ == "__main__":
    unittest.main()
