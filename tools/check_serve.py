#!/usr/bin/env python3
"""Reads and measures this machine's first NVIDIA GPU as if it were another host, and holds that against a local run.

A pipe takes the place of ssh. The host "serve" has dieshot-cli, and the host "tool" has only nvidia-smi.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PIPE = """#!/bin/sh
while [ "$1" != -- ]; do shift; done
PATH={folder}/$2:$PATH exec setsid --wait sh -c "$3"
"""
# How far the readings of an idle card may lie apart, in their own units.
READINGS = {
    "uuid": 0,
    "memory.total": 2**20,
    "memory.used": 2**22,
    "memory.clock": 0,
    "load.core": 0.01,
    "power.limit": 0,
    "power.draw": 10,
    "temperature.core": 2,
}
TESTS = ["memory.read", "memory.write", "memory.copy", "compute.fp32", "compute.fp64", "matrix.fp16"]
# Whether each run goes through serve. Both ways come first equally often, so that a warming card favours neither.
TURNS = [False, True, True, False] * 3


def install(path: Path, script: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)


def ask(cli: Path, *arguments: str) -> dict[str, Any]:
    """The last line of JSON counts, where the command prints several."""
    text = subprocess.run([cli, *arguments, "--json"], stdout=subprocess.PIPE, text=True, check=True).stdout
    return dict(json.loads(text.splitlines()[-1] if arguments[0] == "monitor" else text))


def readings_agree(cli: Path, host: str) -> bool:
    """The third sample of the loop of tools comes from its quick query."""
    own, theirs = (ask(cli, "monitor", "0", "--count", "3", *on) for on in ([], ["--on", host]))
    agree = True
    for key, margin in READINGS.items():
        one, other = (sample.get(key) or sample["properties"].get(key, {}).get("value") for sample in (own, theirs))
        is_close = one == other or (margin > 0 and None not in (one, other) and abs(one - other) <= margin)
        print(f"{host:6} {key:18} {one} here, {other} there" + ("" if is_close else "  DIFFERS"))
        agree = agree and is_close
    return agree


def rates_agree(cli: Path, tests: str) -> bool:
    rates: dict[tuple[str, bool], list[float]] = {}
    for is_remote in TURNS:
        for result in ask(cli, "bench", "0", "--only", tests, *(["--on", "serve"] if is_remote else []))["benchmarks"]:
            rates.setdefault((result["id"], is_remote), []).append(result["value"])
    ratios = {id: statistics.median(rates[id, True]) / statistics.median(rates[id, False]) for id in tests.split(",")}
    for test, ratio in ratios.items():
        spread = max(rates[test, False]) / min(rates[test, False]) - 1
        print(f"serve  {test:18} {ratio:.2%} of the local rate, whose own runs are up to {spread:.2%} apart")
    return all(abs(ratio - 1) <= 0.01 for ratio in ratios.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", type=Path, default=ROOT / "build/bin/dieshot-cli")
    parser.add_argument("--only", default=",".join(TESTS), help="the benchmarks to compare")
    arguments = parser.parse_args()
    cli = arguments.cli.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        install(folder / "ssh", PIPE.format(folder=folder))
        install(folder / "serve/dieshot-cli", f'#!/bin/sh\nexec {cli} "$@"\n')
        install(folder / "tool/dieshot-cli", "#!/bin/sh\nexit 127\n")
        os.environ["PATH"] = f"{folder}:{os.environ['PATH']}"
        # The benchmarks come last, since the card's power takes a while to settle after them.
        results = [readings_agree(cli, "serve"), readings_agree(cli, "tool"), rates_agree(cli, arguments.only)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
