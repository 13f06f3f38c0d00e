#!/usr/bin/env python3
"""Watches and measures stand-in machines through a real sshd and a real Slurm. It needs root."""

import copy
import json
import os
import signal
import subprocess
import time
from datetime import datetime
from pathlib import Path

from lab_services import CLI, SlurmLab, SshLab, run, run_isolated

BUILD = Path(CLI).parents[1]
H200 = json.loads((Path(os.environ["DIESHOT_SOURCE_DIR"]) / "tests/data/h200-answers.json").read_text())
DELAY_LINE = """
import asyncio, sys
async def carry(reader, writer):
    loop = asyncio.get_running_loop()
    while data := await reader.read(65536):
        loop.call_later(0.15, writer.write, data)
    loop.call_later(0.15, writer.close)
async def connect(reader, writer):
    far_reader, far_writer = await asyncio.open_connection("127.0.0.1", sys.argv[2])
    await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer))
async def main():
    await (await asyncio.start_server(connect, "127.0.0.1", sys.argv[1])).serve_forever()
asyncio.run(main())
"""


def small_card(host, place, speed):
    address = f"0000:{place + 1:02x}:00.0"
    card = copy.deepcopy(H200)
    cuda, calls = card["cuda"], card["nvml"]["calls"]
    cuda.update(pci_bus_id=address, speed=speed)
    cuda["free_total_with_context"][0] = 12 << 20
    cuda["attributes"].update(
        {str(id): {"id": id, "value": value} for id, value in ((38, 1 << 18), (16, 1), (39, 256))}
    )
    calls["nvmlDeviceGetPciInfo_v3"]["value"]["busId"] = "0000" + address.upper()
    calls["nvmlDeviceGetUUID"] = {"value": f"GPU-{host.encode().hex()[-6:]}{place:02}-1111-2222-3333-444444444444"}
    calls["nvmlDeviceGetSerial"] = {"value": f"{int.from_bytes(host.encode()[-3:])}{place:02}"}
    return card


def stand_in(lab, host, count, slow=None):
    """Returns the command line of a dieshot-cli on that many small cards, of which `slow` runs at 93%."""
    cards = [small_card(host, place, 0.93 if place == slow else 1) for place in range(count)]
    scenario = lab.write(f"{host}/scenario.json", json.dumps({"cards": cards}))
    lab.write(f"{host}/etc/machine-id", host.encode().hex().zfill(32) + "\n")
    (lab.folder / host / "sys").mkdir(exist_ok=True)
    variables = f"FAKE_MACHINE={scenario} LD_LIBRARY_PATH={BUILD}/fakes/nvidia"
    return f'env {variables} {CLI} "$@" --sysfs {lab.folder}/{host}/sys --backends host,nvml,cuda'


def assert_slow_card_is_first(lab, hosts, *arguments):
    result = json.loads(lab.must(CLI, "bench", "--only", "memory.read", "--json", "--timeout", "120", *arguments))
    cards = result["models"][0]["cards"]
    lab.assertEqual((cards[0]["host"], cards[0]["number"], round(cards[0]["share"], 2)), (hosts[5], "3", 0.93))
    lab.assertEqual([card["standing"] for card in cards], ["outlier"] + ["usual"] * 63)


class OverSsh(SshLab):
    def give_dieshot(self, host, count=1, slow=None, before=""):
        self.install(f"{host}/dieshot-cli", f"exec {before} {stand_in(self, host, count, slow)}")

    def start(self, *command):
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(self.folder)}
        with (self.folder / "log").open("a") as log:
            words = [str(word) for word in (*command, "--ssh-config", self.config)]
            program = subprocess.Popen(words, stdout=log, stderr=log, env=environment)
        self.addCleanup(program.wait)
        self.addCleanup(program.kill)
        return program

    def running_on(self, host=""):
        def is_there(process):
            try:
                return f"LAB_HOST={host}".encode() in (process / "environ").read_bytes()
            except OSError:
                return False

        return [int(process.name) for process in Path("/proc").glob("[0-9]*") if is_there(process)]

    def samples(self, host):
        path = self.folder / "run.jsonl"
        lines = [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []
        return [line for line in lines if line["host"].startswith(host)]

    def add_seven_hosts(self):
        self.give_dieshot("ws-full")
        self.give_cards("ws-nvidia", 2)
        radeon = {"card0": {"Card Series": "Radeon RX 7900 XTX", "PCI Bus": "0000:03:00.0", "GPU use (%)": "41"}}
        self.install("ws-amd/rocm-smi", f"echo '{json.dumps(radeon)}'")
        self.install("ws-hangs/nvidia-smi", "exec sleep 1234")
        self.install("ws-rubbish/dieshot-cli", """echo '{"protocol":1,"type":"hello"}'; exec cat /dev/urandom""")
        faketime = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
        late = f"env LD_PRELOAD={faketime} FAKETIME=-400d FAKETIME_DONT_FAKE_MONOTONIC=1 FAKETIME_DISABLE_SHM=1"
        self.assertLess(int(self.must(*late.split(), "date", "+%s")), time.time() - 399 * 86400)
        self.give_dieshot("ws-late", before=late)
        self.give_dieshot("ws-cut")
        self.configure("")
        return ",".join(host.name for host in self.folder.glob("ws-*"))

    def test_each_host_costs_only_its_own_data(self):
        hosts = self.add_seven_hosts()
        self.start(CLI, "monitor", "--on", hosts, "--timeout", "8", "--json", "--output", self.folder / "run.jsonl")
        sound = ["ws-full", "ws-nvidia", "ws-amd", "ws-late", "ws-cut"]
        self.wait_for(lambda: all(len(self.samples(host)) > 2 for host in sound))
        self.assertIn("ws-hangs: A GPU tool hangs on the host", self.log())
        self.assertIn("ws-rubbish: It sent something that cannot be read", self.log())
        self.assertEqual(self.samples("ws-amd")[-1]["properties"]["load.core"]["value"], 0.41)
        self.assertLess(abs(datetime.fromisoformat(self.samples("ws-late")[-1]["time"]).timestamp() - time.time()), 3)

        before = len(self.samples("ws-full"))
        stopped = self.running_on("ws-cut")
        for pid in stopped:
            os.kill(pid, signal.SIGSTOP)
        self.wait_for(lambda: "ws-cut: The host has sent no sample since" in self.log())
        self.assertNotIn("value", self.samples("ws-cut")[-1]["properties"]["memory.used"])
        for pid in stopped:
            os.kill(pid, signal.SIGKILL)
        self.wait_for(lambda: "ws-cut: It answers again" in self.log())
        self.assertGreaterEqual(len(self.samples("ws-full")) - before, 4)
        self.assertEqual(run("pgrep", "-fc", "^sleep 1234").stdout.strip(), "1")

    def test_nothing_outlives_the_window(self):
        hosts = self.add_seven_hosts()
        picture = ["--screenshot", self.folder / "lab.png", "--screenshot-delay", "3", "--timeout", "6"]
        for is_killed in (True, False):
            window = self.start(BUILD / "bin/dieshot", "--backends", "host", "--on", hosts, *picture)
            self.wait_for(lambda: len(self.running_on("ws-full")) > 2 and len(self.running_on("ws-hangs")) > 2)
            if is_killed:
                window.kill()
            self.assertEqual(window.wait(60), -signal.SIGKILL if is_killed else 0)
            deadline = time.monotonic() + 5
            while self.running_on() and time.monotonic() < deadline:
                time.sleep(0.1)
            self.assertEqual(self.running_on(), [])

    def test_a_slow_link_delays_a_sample_by_less_than_two_intervals(self):
        self.give_dieshot("ws1")
        self.serve("python3", self.write("delay.py", DELAY_LINE), self.CLOSED, self.HOSTS)
        self.configure(f"Host ws1\nPort {self.CLOSED}")
        self.wait_for(lambda: run("ssh", "-F", self.config, "ws1", "true").returncode == 0)
        self.start(CLI, "monitor", "--on", "ws1", "--json", "--output", self.folder / "run.jsonl")
        self.wait_for(lambda: self.samples("ws1"))
        scenario = json.loads((self.folder / "ws1/scenario.json").read_text())
        delays = []
        for load in range(11, 21):
            scenario["cards"][0]["nvml"]["calls"]["nvmlDeviceGetUtilizationRates"] = {"value": {"gpu": load}}
            self.write("ws1/next.json", json.dumps(scenario)).rename(self.folder / "ws1/scenario.json")
            start = time.monotonic()
            while round(100 * self.samples("ws1")[-1]["properties"]["load.core"]["value"]) != load:
                self.assertLess(time.monotonic() - start, 30)
                time.sleep(0.01)
            delays.append(time.monotonic() - start)
            time.sleep(load % 10 / 10)
        print(f"A change was shown after {min(delays):.2f} to {max(delays):.2f} s.")
        self.assertNotIn("no sample", self.log())

    def test_names_the_slow_card(self):
        hosts = [f"ws{number}" for number in range(1, 9)]
        for host in hosts:
            self.give_dieshot(host, 8, 3 if host == hosts[5] else None)
        self.configure("")
        assert_slow_card_is_first(self, hosts, "--on", "ws[1-8]", "--ssh-config", self.config)


class OverSlurm(SlurmLab):
    NODES = ("good", *(f"node{number}" for number in range(1, 9)))
    GPUS = 8

    def test_names_the_slow_card_and_preempts_nobody(self):
        self.start("PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\nPartitionName=low Nodes=ALL PriorityTier=0")
        hosts = self.NODES[1:]
        cases = "".join(f"{host}) exec {stand_in(self, host, 8, 3 if host == hosts[5] else None)};; " for host in hosts)
        self.install("bin/dieshot-cli", f"case $SLURMD_NODENAME in {cases} esac")
        job = self.start_job("--partition=low", "--gres=gpu:1", "--mem=1000")
        assert_slow_card_is_first(self, hosts, "--slurm")
        self.assertEqual(self.their_job(), job)
        self.wait_for(lambda: len(run("squeue", "-h").stdout.splitlines()) == 1)
        self.end_jobs()


if __name__ == "__main__":
    run_isolated()
