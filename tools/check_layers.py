#!/usr/bin/env python3
"""Checks that includes run one way, and that only core/platform includes the system's own headers."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# A folder may include those on earlier lines.
LAYERS = [
    ["core/model"],
    ["core/platform", "core/sql", "core/text"],
    ["core/cards"],
    ["core/topology", "core/compare", "core/python"],
    ["core/probe", "core/importers"],
    ["core/bench", "core/compat", "core/record"],
    ["core/health"],
    ["core/monitor"],
    ["core/machine", "core/backends"],
    ["core/inventory/store"],
    ["core/inventory/identity"],
    ["core/history", "core/inventory/query"],
    ["core/inventory/edit"],
    ["core/inventory/collect", "core/inventory/exchange"],
    ["core/remote"],
    ["core/present"],
    ["core/report"],
    ["ui/base"],
    ["ui/state"],
    ["ui/models", "ui/charts"],
    ["ui/widgets"],
    ["ui/pages"],
    ["ui/shell"],
    ["app/common"],
    ["app/terminal"],
    ["app/commands"],
    ["app/cli", "app/window", "app/reference"],
]
RANKS = {folder: rank for rank, folders in enumerate(LAYERS) for folder in folders}

# What is included, and the only folders that may do so.
RESERVED = {
    r"core/backends/": ("core/backends/", "app/cli/main.cpp"),
    r"ui/": ("ui/", "app/window/"),
    r"qcustomplot\.h": ("ui/charts/plotting.h",),
    r"CLI/": ("app/common/parser.cpp",),
    r"QSql": ("core/sql/connection.cpp",),
    r"(sys|linux|gnu)/|(unistd|fcntl|dlfcn|link|sched|poll|pwd|grp|dirent|spawn|signal|pthread)\.h|csignal": (
        "core/platform/",
    ),
}


def layer_of(path: str) -> str | None:
    return next((folder for folder in RANKS if path.startswith(f"{folder}/")), None)


def faults_in(path: str) -> list[str]:
    own = layer_of(path)
    if not own:
        return [f"{path} is in no layer"]
    faults = []
    for included in re.findall(r'^#include ["<](.+)[">]', (ROOT / path).read_text(), re.MULTILINE):
        other = layer_of(included)
        is_upwards = other is not None and other != own and RANKS[other] >= RANKS[own]
        is_reserved = any(re.match(what, included) and not path.startswith(who) for what, who in RESERVED.items())
        if is_upwards or is_reserved or included.startswith("tests/"):
            faults.append(f"{path} may not include {included}")
    return faults


def main() -> int:
    files = (file for top in ("app", "core", "ui") for file in sorted((ROOT / top).rglob("*")))
    faults = [
        fault for file in files if file.suffix in (".cpp", ".h") for fault in faults_in(str(file.relative_to(ROOT)))
    ]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
