#!/usr/bin/env python3
"""Retakes the pictures of the README and the manual.

The pictures "window", "accept" and "build" need an idle NVIDIA GPU, nvcc, and PyTorch in this Python.
The picture "lab" needs the build of the tests. The others need only the two programs.
"""

import argparse
import os
import subprocess
import tempfile
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from check_activity import MODEL, start_job

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests/data"


@dataclass
class Camera:
    cli: Path
    window: Path
    picture: Path

    def shoot(self, *arguments: str | Path) -> None:
        subprocess.run([self.window, *arguments, "--theme", "light", "--screenshot", self.picture], check=True)

    def inventory(self, *arguments: str | Path) -> None:
        subprocess.run([self.cli, "inventory", *arguments], check=True, stdout=subprocess.DEVNULL)


def window(camera: Camera) -> None:
    with start_job(Path.cwd(), "train", MODEL, "train()") as job:
        try:
            camera.shoot("--select", "0", "--page", "monitor", "--screenshot-delay", "45")
        finally:
            job.kill()


def compare(camera: Camera) -> None:
    camera.shoot("example:h100", "example:h200", "--select", "0", "--select", "1", "--page", "compare")


def accept(camera: Camera) -> None:
    camera.shoot("--bench", "--page", "benchmarks")


def vanished(camera: Camera) -> None:
    Path("nvidia-bug-report.log").write_bytes((DATA / "pastes/bug-report.txt").read_bytes())
    camera.shoot("nvidia-bug-report.log", "--page", "health")


def inventory(camera: Camera) -> None:
    """Shows an invented lab, whose hosts are added as the CSV that nvidia-smi prints."""
    hosts = {
        "node01": ("NVIDIA H100 80GB HBM3", 81559, [71204, 70988, 0, 0], "Cluster", "A012"),
        "node02": ("NVIDIA A100-SXM4-40GB", 40960, [38110, 0, 0, 0], "Cluster", "A012"),
        "ws07": ("NVIDIA GeForce RTX 4090", 24564, [20117, 0], "Vision", "B204"),
        "ws08": ("NVIDIA RTX A6000", 49140, [0], "Robotics", "B110"),
    }
    card = 0
    for host, (name, total, uses, owner, room) in hosts.items():
        lines = ["name, uuid, pci.bus_id, driver_version, memory.total [MiB], memory.used [MiB]"]
        for slot, used in enumerate(uses, 1):
            identity = f"GPU-{uuid.uuid5(uuid.NAMESPACE_DNS, f'{host}.{slot}')}, 00000000:{slot}1:00.0"
            lines.append(f"{name}, {identity}, 580.178.04, {total} MiB, {used} MiB")
        Path("scan.csv").write_text("\n".join(lines) + "\n")
        camera.inventory("add", "scan.csv", "--host", host)
        for _ in uses:
            card += 1
            camera.inventory("set", f"id:{card}", f"owner={owner}", f"room={room}", f"tag=GPU-{card:03}")
    camera.shoot("--page", "inventory")


def build(camera: Camera) -> None:
    Path("solver.cu").write_text("__global__ void step(float* x) { *x += 1; }\nint main() { step<<<1, 1>>>(0); }\n")
    subprocess.run(["nvcc", "-gencode", "arch=compute_80,code=sm_80", "-o", "solver", "solver.cu"], check=True)
    camera.shoot("solver", "--page", "compatibility")


def lab(camera: Camera) -> None:
    subprocess.run([ROOT / "build/bin/lab_benchmark", "10", "30", camera.picture], check=True)


PICTURES: dict[str, Callable[[Camera], None]] = {
    take.__name__: take for take in (accept, build, window, compare, vanished, inventory, lab)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(PICTURES)}; by default all")
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/dieshot-cli", help="the dieshot-cli to run")
    parser.add_argument("--window", type=Path, default=ROOT / "build/bin/dieshot", help="the dieshot to run")
    parser.add_argument("--output", type=Path, default=ROOT / "docs/pictures", help="the folder for the pictures")
    options = parser.parse_args()
    if unknown := set(options.names) - set(PICTURES):
        parser.error(f"there is no picture named {', '.join(unknown)}")
    cli, program, output = (path.resolve() for path in (options.cli, options.window, options.output))
    os.environ.pop("DIESHOT_DB", None)
    for name in options.names or PICTURES:
        # No picture shows, or adds to, the user's own inventory and history.
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, XDG_STATE_HOME=home)
            os.chdir(home)
            PICTURES[name](Camera(cli, program, output / f"{name}.png"))
            os.chdir(ROOT)


if __name__ == "__main__":
    main()
