#!/usr/bin/env python3
"""Holds `dieshot-cli snapshot` against `nvidia-smi -q` and against CUDA's own answers, on any NVIDIA machine.

Each source is compared with its own reference: NVML's readings with nvidia-smi, and CUDA's with cuDeviceGetAttribute.
Fixed facts must be equal. A live reading must lie between nvidia-smi's readings from just before and just after,
give or take the tolerance of its row, so run this on a machine whose load is steady. Exit status 1 is a difference.
"""

import argparse
import ctypes
import json
import re
import subprocess
import sys
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent
MIB = 1 << 20
Json = dict[str, Any]


def number(scale: float = 1) -> Callable[[str], float]:
    return lambda text: round(float(re.findall(r"-?[\d.]+", text)[0]) * scale, 6)


def flag(text: str) -> bool:
    return text in ("Enabled", "Yes")


def pci_address(text: str) -> str:
    domain, rest = text.lower().split(":", 1)
    return f"{int(domain, 16):04x}:{rest}"


@dataclass(frozen=True)
class Row:
    key: str
    # In nvidia-smi's XML; drivers differ, so the first of the alternatives that is present counts.
    paths: str
    convert: Callable[[str], Any] = str
    # None for a fixed fact.
    tolerance: float | None = None


LINK = "pci/pci_gpu_link_info"
POWER = "gpu_power_readings/{0}|power_readings/{0}"
ROWS = [
    Row("name", "product_name"),
    Row("uuid", "uuid"),
    Row("serial", "serial"),
    Row("part_number", "board_part_number"),
    Row("vbios.version", "vbios_version"),
    Row("nvml.inforom_version", "inforom_version/img_version"),
    Row("nvml.gsp_version", "gsp_firmware_version"),
    Row("nvml.module_id", ".//module_id", number()),
    Row("multi_gpu_board", "multigpu_board", flag),
    Row("driver.version", "driver_version", lambda text: text.split()[0]),
    Row("driver.cuda_version", "cuda_version", lambda text: text.split()[0]),
    Row("driver.device_node", "minor_number", lambda text: f"/dev/nvidia{text}"),
    Row("driver.persistence", "persistence_mode", flag),
    Row("mig.enabled", "mig_mode/current_mig", flag),
    Row("mig.pending", "mig_mode/pending_mig", flag),
    Row("compute.mode", "compute_mode", lambda text: text.lower().replace("_", " ")),
    Row("ecc.enabled", "ecc_mode/current_ecc", flag),
    Row("ecc.pending", "ecc_mode/pending_ecc", flag),
    Row("pci.address", "pci/pci_bus_id", pci_address),
    Row("pci.device_id", "pci/pci_device_id", lambda text: text[-8:-4].lower()),
    Row("pci.vendor_id", "pci/pci_device_id", lambda text: text[-4:].lower()),
    Row("pci.subsystem_id", "pci/pci_sub_system_id", lambda text: text[-8:-4].lower()),
    Row("pcie.max_generation", f"{LINK}/pcie_gen/max_link_gen", number()),
    Row("pcie.card_generation", f"{LINK}/pcie_gen/max_device_link_gen", number()),
    Row("pcie.max_width", f"{LINK}/link_widths/max_link_width", number()),
    Row("memory.total", "fb_memory_usage/total", number(MIB)),
    Row("memory.bar1_total", "bar1_memory_usage/total", number(MIB)),
    Row("compute.max_clock", "max_clocks/sm_clock", number(1e6)),
    Row("memory.max_clock", "max_clocks/mem_clock", number(1e6)),
    Row("power.limit", POWER.format("current_power_limit") + "|power_readings/enforced_power_limit", number()),
    Row("power.default_limit", POWER.format("default_power_limit"), number()),
    Row("power.min_limit", POWER.format("min_power_limit"), number()),
    Row("power.max_limit", POWER.format("max_power_limit"), number()),
    Row("temperature.shutdown", "temperature/gpu_temp_max_threshold", number()),
    Row("temperature.slowdown", "temperature/gpu_temp_slow_threshold", number()),
    Row("temperature.shutdown_margin", "temperature/gpu_temp_max_tlimit_threshold", number()),
    Row("temperature.slowdown_margin", "temperature/gpu_temp_slow_tlimit_threshold", number()),
    # Starting CUDA takes a few MiB on the card even without a context.
    Row("memory.used", "fb_memory_usage/used", number(MIB), 16 * MIB),
    Row("memory.free", "fb_memory_usage/free", number(MIB), 16 * MIB),
    Row("memory.reserved", "fb_memory_usage/reserved", number(MIB), MIB),
    Row("memory.bar1_used", "bar1_memory_usage/used", number(MIB), 16 * MIB),
    Row("load.core", "utilization/gpu_util", number(0.01), 0.05),
    Row("load.memory", "utilization/memory_util", number(0.01), 0.05),
    Row("load.encoder", "utilization/encoder_util", number(0.01), 0.05),
    Row("load.decoder", "utilization/decoder_util", number(0.01), 0.05),
    Row("fan.speed", "fan_speed", number(0.01), 0.05),
    Row("temperature.core", "temperature/gpu_temp", number(), 2),
    Row("temperature.memory", "temperature/memory_temp", number(), 2),
    Row("temperature.margin", "temperature/gpu_temp_tlimit", number(), 2),
    Row("power.draw", "gpu_power_readings/average_power_draw|" + POWER.format("power_draw"), number(), 10),
    Row("compute.clock", "clocks/sm_clock", number(1e6), 30e6),
    Row("memory.clock", "clocks/mem_clock", number(1e6), 30e6),
    Row("video.clock", "clocks/video_clock", number(1e6), 30e6),
    Row("pcie.generation", f"{LINK}/pcie_gen/current_link_gen", number(), 0),
    Row("pcie.width", f"{LINK}/link_widths/current_link_width", number(), 0),
    Row("pcie.replays", "pci/replay_counter", number(), 0),
    Row("performance.state", "performance_state", str, 0),
    Row("remapped_rows.corrected", "remapped_rows/remapped_row_corr", number(), 0),
    Row("remapped_rows.uncorrected", "remapped_rows/remapped_row_unc", number(), 0),
    Row("remapped_rows.pending", "remapped_rows/remapped_row_pending", flag, 0),
    Row("remapped_rows.failed", "remapped_rows/remapped_row_failure", flag, 0),
    Row("retired_pages.corrected", "retired_pages/multiple_single_bit_retirement/retired_count", number(), 0),
    Row("retired_pages.uncorrected", "retired_pages/double_bit_retirement/retired_count", number(), 0),
]


@dataclass(frozen=True)
class Comparison:
    key: str
    ours: Any
    theirs: Any
    agrees: bool


def value_from(device: Json, key: str, source: str) -> object:
    preferred = device["properties"].get(key, {})
    return next((r.get("value") for r in [preferred, *preferred.get("others", [])] if r.get("source") == source), None)


def read_smi() -> dict[str, ElementTree.Element]:
    log = ElementTree.fromstring(subprocess.run(["nvidia-smi", "-q", "-x"], capture_output=True, check=True).stdout)
    for gpu in log.findall("gpu"):
        gpu.extend(log.findall("driver_version") + log.findall("cuda_version"))
    return {gpu.findtext("uuid", ""): gpu for gpu in log.findall("gpu")}


def compare_row(row: Row, device: Json, logs: list[ElementTree.Element]) -> Comparison | None:
    path = next((path for path in row.paths.split("|") if logs[0].find(path) is not None), None)
    if path is None:
        return None
    ours: Any = value_from(device, row.key, "nvml")
    texts = [log.findtext(path, "").strip() for log in logs]
    if re.fullmatch(r"N/A|Not Supported|Insufficient Permissions|.*deprecated.*|[0.]*0\.00\.00", texts[0]):
        return Comparison(row.key, ours, None, ours is None)
    theirs = [row.convert(text) for text in texts]
    if ours is None:
        agrees = row.key == "serial" and theirs[0] == "0"
    elif row.tolerance is not None and isinstance(theirs[0], float):
        agrees = min(theirs) - row.tolerance <= ours <= max(theirs) + row.tolerance
    elif texts[0].endswith("MiB"):  # nvidia-smi rounds sizes to that unit.
        agrees = abs(ours - theirs[0]) < MIB
    else:
        agrees = ours in theirs
    return Comparison(row.key, ours, theirs[0], agrees)


def compare_with_smi(device: Json, logs: list[ElementTree.Element]) -> Iterator[Comparison]:
    yield from filter(None, (compare_row(row, device, logs) for row in ROWS))
    if (architecture := logs[0].findtext("product_architecture")) is not None:
        ours = value_from(device, "architecture", "derived")
        yield Comparison("architecture", ours, architecture, ours == architecture)
    for span, suffix in (("volatile", ""), ("aggregate", "_lifetime")):
        for kind, key in (("_correctable", f"ecc.corrected{suffix}"), ("_uncorrectable", f"ecc.uncorrected{suffix}")):
            counts = [e.text or "" for e in logs[1].findall(f"ecc_errors/{span}/*") if kind in e.tag]
            if counts and all(count.isdigit() for count in counts):
                ours, total = value_from(device, key, "nvml"), sum(map(int, counts))
                yield Comparison(key, ours, total, ours == total)


def cuda_answers() -> Iterator[tuple[int, dict[str, Any]]]:
    """For each CUDA device, what the snapshot should hold under each key."""
    table = (ROOT / "core/backends/cuda/cuda_attributes.def").read_text()
    attributes = re.findall(r'^CUDA_ATTRIBUTE\((\w+), (\d+), "([^"]+)"', table, re.MULTILINE)
    cuda = ctypes.CDLL("libcuda.so.1")
    count = ctypes.c_int()
    if cuda.cuInit(0) != 0 or cuda.cuDeviceGetCount(ctypes.byref(count)) != 0:
        sys.exit("CUDA does not start")
    for index in range(count.value):
        device, total = ctypes.c_int(), ctypes.c_size_t()
        name, identity = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
        cuda.cuDeviceGet(ctypes.byref(device), index)
        cuda.cuDeviceGetName(name, len(name), device)
        cuda.cuDeviceTotalMem_v2(ctypes.byref(total), device)
        cuda.cuDeviceGetUuid(identity, device)

        def ask(attribute: int, of: ctypes.c_int = device) -> int | None:
            answer = ctypes.c_int()
            answered = cuda.cuDeviceGetAttribute(ctypes.byref(answer), attribute, of) == 0
            return answer.value if answered and answer.value >= 0 else None

        expected: dict[str, Any] = {"name": name.value.decode(), "memory.total": total.value}
        expected["compute.capability"] = f"{ask(75)}.{ask(76)}"
        if " MIG " not in expected["name"]:
            expected["uuid"] = f"GPU-{uuid.UUID(bytes=identity.raw)}"
        for attribute_name, attribute, key in attributes:
            expected[key] = answer = ask(int(attribute))
            if answer is not None and attribute_name.endswith("CLOCK_RATE"):
                expected[key] = answer * 1000
            elif answer is not None and attribute_name == "COMPUTE_MODE":
                expected[key] = ["default", "exclusive thread", "prohibited", "exclusive process"][answer]
        yield index, expected


def compare_with_cuda(device: Json, runtime: str) -> Iterator[Comparison]:
    """Wherever another runtime and CUDA both give a value. The address shows that the runtime joined this card."""
    for key in device["properties"]:
        ours, theirs = value_from(device, key, runtime), value_from(device, key, "cuda")
        if key == "pci.address" or (ours is not None and theirs is not None):
            yield Comparison(key, ours, theirs, ours == theirs)


def summarise(title: str, comparisons: list[Comparison], verbose: bool) -> bool:
    differing = [each for each in comparisons if not each.agrees]
    both_missing = sum(each.agrees and each.theirs is None for each in comparisons)
    agreeing = len(comparisons) - len(differing)
    print(f"{title}: {agreeing} of {len(comparisons)} agree ({both_missing} missing on both sides)")
    for each in comparisons if verbose else differing:
        print(f"  {'ok' if each.agrees else 'DIFFERS':8}{each.key}: dieshot {each.ours!r}, reference {each.theirs!r}")
    return not differing


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=str(ROOT / "build/bin/dieshot-cli"), help="the dieshot-cli to check")
    parser.add_argument("--verbose", action="store_true", help="also list what agrees")
    runtimes = ["hip", "opencl"]
    parser.add_argument("--also", action="append", default=[], choices=runtimes, help="hold this backend against CUDA")
    options = parser.parse_args()

    before = read_smi()
    command = [options.cli, "snapshot", "--backends", ",".join(["pci", "host", "nvml", "cuda", *options.also])]
    devices: list[Json] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["devices"]
    after = read_smi()

    def find(key: str, source: str, wanted: object) -> Json:
        return next((device for device in devices if value_from(device, key, source) == wanted), {"properties": {}})

    verdicts = []
    for identity, log in before.items():
        comparisons = list(compare_with_smi(find("uuid", "nvml", identity), [log, after[identity]]))
        verdicts.append(summarise(f"{log.findtext('product_name')} against nvidia-smi", comparisons, options.verbose))
    for index, expected in cuda_answers():
        ours = {key: value_from(find("cuda.index", "cuda", index), key, "cuda") for key in expected}
        comparisons = [Comparison(key, ours[key], theirs, ours[key] == theirs) for key, theirs in expected.items()]
        verdicts.append(summarise(f"{expected['name']} against CUDA", comparisons, options.verbose))
        for runtime in options.also:
            comparisons = list(compare_with_cuda(find("cuda.index", "cuda", index), runtime))
            verdicts.append(summarise(f"{runtime} against CUDA", comparisons, options.verbose))
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
