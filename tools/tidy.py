#!/usr/bin/env python3
"""Runs clang-tidy on every source file of a build, except those that passed before with the same content.

A file's result is keyed by clang-tidy's version and settings, its command line, and the bytes of everything that it
includes. Paths inside the checkout count as relative, so a fresh clone finds the results of an earlier one.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dieshot" / "tidy"


@functools.cache
def digest_of(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


@functools.cache
def tidy_version() -> bytes:
    return subprocess.run([TIDY, "--version"], capture_output=True, check=True).stdout


def included_files(entry: dict[str, str]) -> list[Path]:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    rule = subprocess.run([*words, "-M"], cwd=entry["directory"], capture_output=True, text=True, check=True).stdout
    return [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " ").split(":", 1)[1])]


def cache_key(entry: dict[str, str]) -> str:
    key = hashlib.sha256(tidy_version() + entry["command"].replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in Path(entry["file"]).parents if folder.is_relative_to(ROOT)]
    for path in [*filter(Path.exists, settings), *included_files(entry)]:
        key.update(digest_of(path))
    return key.hexdigest()


def passes(build: Path, entry: dict[str, str]) -> bool:
    marker = CACHE / cache_key(entry)
    if marker.exists():
        return True
    run = subprocess.run([TIDY, "-p", build, "--quiet", entry["file"]], capture_output=True, text=True, check=False)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
        return False
    marker.touch()
    return True


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    entries: list[dict[str, str]] = json.loads((build / "compile_commands.json").read_text())
    ours = [entry for entry in entries if not Path(entry["file"]).is_relative_to(build)]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(not passed for passed in pool.map(functools.partial(passes, build), ours))
    print(f"clang-tidy: {failures} of {len(ours)} files have findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
