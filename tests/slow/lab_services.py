#!/usr/bin/env python3
"""Tries the inventory against a real sshd, a real Slurm and a real full disk. It needs root.

All of it runs in namespaces of its own, where loopback is the only network.
"""

import json
import os
import pty
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
import uuid
from pathlib import Path
from unittest import mock

CLI = os.environ["DIESHOT_CLI"]


def run(*command, **options):
    return subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False, **options)


def smi_xml(host, count):
    gpus = "".join(
        f'<gpu id="00000000:0{i + 1}:00.0"><product_name>NVIDIA GeForce RTX 4090</product_name>'
        f"<uuid>GPU-{uuid.uuid5(uuid.NAMESPACE_DNS, f'{host}{i}')}</uuid><minor_number>{i}</minor_number>"
        f"<pci><pci_bus_id>00000000:0{i + 1}:00.0</pci_bus_id></pci></gpu>"
        for i in range(count)
    )
    return f'<?xml version="1.0" ?>\n<nvidia_smi_log><attached_gpus>{count}</attached_gpus>{gpus}</nvidia_smi_log>\n'


class Lab(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)
        self.db = self.folder / "lab.sqlite"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def install(self, name, script):
        self.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def must(self, *command):
        result = run(*command)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def serve(self, *command):
        words = [str(word) for word in command]
        with (self.folder / "log").open("a") as log:
            server = subprocess.Popen(words, stdout=log, stderr=log, cwd=self.folder)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)

    def wait_for(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            self.assertLess(time.monotonic(), deadline, (self.folder / "log").read_text()[-3000:])
            time.sleep(0.2)

    def inventory(self, *arguments):
        return json.loads(self.must(CLI, "inventory", *arguments, "--json", "--db", self.db))

    def collect(self, *arguments):
        return {host["asked_as"]: host.get("error") for host in self.inventory("collect", *arguments)["hosts"]}

    def states(self):
        return [(card["last_host"], card["state"]) for card in self.inventory("list")["cards"]]


class Ssh(Lab):
    def test_collects_and_keeps_to_the_users_host_keys(self):
        hosts = ["full", "bare", "hangs", "rubbish", "stranger"]
        for key in ["server", *hosts]:
            self.must("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key)
        public = {key: (self.folder / f"{key}.pub").read_text() for key in ["server", *hosts]}
        # Each key gets a PATH of its own, and so stands for a host.
        forced = 'command="PATH={}/on-{}:/usr/bin:/bin; eval $SSH_ORIGINAL_COMMAND" {}'
        keys = self.write("keys", "".join(forced.format(self.folder, host, public[host]) for host in hosts))
        for host in hosts:
            self.install(f"on-{host}/uname", f"echo {host}")
            self.install(f"on-{host}/sed", "exit 1")  # They must not all tell this machine's ids.
        self.install("on-full/dieshot-cli", f'exec {CLI} "$@" --from example:h100')
        self.install("on-bare/nvidia-smi", f"cat {self.write('bare.xml', smi_xml('bare', 2))}")
        self.install("on-hangs/nvidia-smi", "exec sleep 1234")
        self.install("on-rubbish/nvidia-smi", "head -c 100000 /dev/urandom")
        settings = f"ListenAddress 127.0.0.1:2222\nHostKey {self.folder}/server\nAuthorizedKeysFile {keys}\n"
        Path("/run/sshd").mkdir(exist_ok=True)
        self.serve("/usr/sbin/sshd", "-D", "-f", self.write("sshd", settings + "StrictModes no\nUsePAM no\n"))

        known = self.write("known", "lab " + public["server"])
        config = self.write(
            "config",
            "Host stranger\nHostKeyAlias unknown\n"
            + "".join(f"Host {host}\nIdentityFile {self.folder}/{host}\n" for host in hosts)
            + f"Host *\nHostName 127.0.0.1\nPort 2222\nHostKeyAlias lab\nUserKnownHostsFile {known}\n",
        )
        self.wait_for(lambda: run("ssh", "-F", config, "full", "true").returncode == 0)

        errors = self.collect(*hosts, "--ssh-config", config, "--timeout", "4")
        self.assertEqual((errors["full"], errors["bare"]), (None, None))
        self.assertIn("hung", errors["hangs"])
        self.assertIn("cannot be read", errors["rubbish"])
        self.assertIn("Host key verification failed", errors["stranger"])
        self.assertEqual(known.read_text(), "lab " + public["server"])
        self.assertEqual(self.states(), [("bare", "present"), ("bare", "present"), ("full", "present")])
        self.wait_for(lambda: run("pgrep", "-f", "^sleep 1234").returncode == 1)

        self.write("bare.xml", smi_xml("bare", 1))
        self.collect("bare", "--ssh-config", config)
        self.assertEqual(self.states()[-1], ("bare", "removed"))


class SshLab(Lab):
    """One sshd is every host, and tells them apart by a variable that ssh sends. Two more are jump hosts."""

    HOSTS, GATE, PASSWORD_GATE, CLOSED = 2222, 2223, 2224, 2225

    def setUp(self):
        super().setUp()
        for key in ("server", "user", "stranger"):
            self.must("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / key)
        Path("/run/sshd").mkdir(exist_ok=True)
        self.add_accounts()
        self.start_sshd(self.HOSTS, "AcceptEnv LAB_HOST\nMaxStartups 100")
        # As on a real network, a login takes a moment, so that the logins overlap. MaxStartups has its default.
        slow_keys = f'AuthorizedKeysCommand /bin/sh -c "sleep 0.5; cat {self.folder}/user.pub"'
        self.start_sshd(self.GATE, f"AuthorizedKeysFile none\n{slow_keys}\nAuthorizedKeysCommandUser root")
        self.start_sshd(self.PASSWORD_GATE, "PubkeyAuthentication no\nPasswordAuthentication yes")
        self.configure("")
        for port in (self.HOSTS, self.GATE, self.PASSWORD_GATE):
            self.wait_for(lambda port=port: f"listening on 127.0.0.1 port {port}" in self.log())

    def add_accounts(self):
        """Their shells are scripts, and the accounts exist only in this mount namespace."""
        self.install("linux", f'PATH={self.folder}/$LAB_HOST:{self.folder}/all:/usr/bin:/bin exec sh "$@"')
        self.install("all/uname", "echo $LAB_HOST.example")
        self.install("all/sed", "exit 1")  # They must not all tell this machine's ids.
        for tool in ("dieshot-cli", "nvidia-smi", "rocm-smi", "amd-smi", "rocminfo", "xpu-smi", "ze_info", "clinfo"):
            self.install(f"all/{tool}", "exit 127")
        self.install(
            "windows",
            f'tool={self.folder}/$LAB_HOST/nvidia-smi\n[ "$2" = "nvidia-smi -q -x" ] && [ -x $tool ] && exec $tool\n'
            "printf \"'%s' is not recognized as an internal or external command,\\r\\n"
            'operable program or batch file.\\r\\n" "${2%% *}" >&2; exit 1',
        )
        accounts = "".join(f"{name}:*:0:0::{self.folder}:{self.folder}/{name}\n" for name in ("linux", "windows"))
        passwd = self.write("passwd", Path("/etc/passwd").read_text() + accounts)
        self.must("mount", "--bind", passwd, "/etc/passwd")
        self.addCleanup(run, "umount", "--lazy", "/etc/passwd")

    def start_sshd(self, port, own):
        settings = f"""{own}\nListenAddress 127.0.0.1:{port}\nHostKey {self.folder}/server\nPidFile none
            AuthorizedKeysFile {self.folder}/user.pub\nStrictModes no\nUsePAM no\nPermitRootLogin yes
            PasswordAuthentication no\nKbdInteractiveAuthentication no\nBanner {self.write("banner", "Welcome")}\n"""
        self.serve("/usr/sbin/sshd", "-D", "-e", "-f", self.write(f"sshd{port}", settings))

    def configure(self, own):
        known = self.write("known", "lab " + (self.folder / "server.pub").read_text())
        hosts = "".join(f"Host {host.name}\nSetEnv LAB_HOST={host.name}\n" for host in self.folder.glob("ws*"))
        self.config = self.write(
            "config",
            f"""{own}\n{hosts}\nHost gate\nPort {self.GATE}\nHost asking\nPort {self.PASSWORD_GATE}
            Host * !ws-stranger\nIdentityFile {self.folder}/user
            Host *\nHostName 127.0.0.1\nPort {self.HOSTS}\nUser linux\nIdentityAgent none
            KexAlgorithms curve25519-sha256\nHostKeyAlias lab\nUserKnownHostsFile {known}\n""",
        )

    def log(self):
        return (self.folder / "log").read_text()

    def give_cards(self, host, count=1, line_end="\n"):
        xml = self.write(f"{host}/xml", smi_xml(host, count).replace("\n", line_end))
        self.install(f"{host}/nvidia-smi", f"cat {xml}")


class Network(SshLab):
    def answers(self, *arguments):
        result = run(CLI, "inventory", "collect", *arguments, "--ssh-config", self.config, "--json", "--db", self.db)
        return {host["asked_as"]: host for host in json.loads(result.stdout)["hosts"]}

    def test_loses_no_host_behind_a_jump_host(self):
        hosts = [f"ws{number:02}" for number in range(1, 33)]
        for host in hosts:
            self.give_cards(host)
        self.configure("Host ws*\nProxyJump gate")
        self.assertEqual(self.collect("ws[01-32]", "--ssh-config", self.config), dict.fromkeys(hosts))

        self.inventory("retire", "ws32")
        self.assertEqual(self.collect("--ssh-config", self.config, "--jobs", "32"), dict.fromkeys(hosts[:-1]))
        self.assertEqual([state for _, state in self.states()].count("present"), 31)
        self.assertIn("past MaxStartups", self.log())  # It drops at random, so the first run alone may lose none.

    def test_leaves_out_what_is_meant_for_a_session(self):
        hosts = ["ws1", "ws2", "ws3"]
        for host in hosts:
            self.give_cards(host)
        self.configure(
            f"""Host ws3\nProxyJump gate\nHost *\nRemoteCommand tmux attach\nRequestTTY force
            LocalForward 127.0.0.1:{self.HOSTS} 127.0.0.1:{self.CLOSED}\nExitOnForwardFailure yes
            Host ws*\nPermitLocalCommand yes\nLocalCommand touch {self.folder}/ran"""
        )
        self.assertEqual(self.collect(*hosts, "--ssh-config", self.config), dict.fromkeys(hosts))
        self.assertFalse((self.folder / "ran").exists())

    def test_asks_for_no_password_on_a_terminal(self):
        self.configure(
            f"""Host ws1 ws2\nProxyJump asking\nHost ws2\nControlMaster auto\nControlPersist 5
            ControlPath {self.folder}/socket\nHost ws3\nProxyCommand ssh -F {self.folder}/config -W %h:%p asking"""
        )
        self.must("mkdir", "/dev/pts")
        self.must("mount", "-t", "devpts", "devpts", "/dev/pts")
        self.must("ln", "-s", "pts/ptmx", "/dev/ptmx")
        terminal, its_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, its_end)
        words = ["inventory", "collect", "ws[1-3]", "--ssh-config", self.config, "--json", "--db", self.db]
        result = run("setsid", "--ctty", "--wait", CLI, *words, stdin=its_end)
        hosts = json.loads(result.stdout)["hosts"]
        self.assertEqual([host["cause"] for host in hosts], ["refused"] * 3)
        self.assertIn("password", hosts[0]["error"])
        self.assertNotIn("Failed password", self.log())
        self.assertNotIn("Failed none", self.log())

    def test_runs_nvidia_smi_directly_on_windows(self):
        self.give_cards("ws1", 2, "\r\n")
        self.install("ws2/nvidia-smi", "printf 'Failed to initialize NVML: Unknown Error\\r\\n'; exit 18")
        (self.folder / "ws3").mkdir()
        self.configure("Host *\nUser windows")
        answers = self.answers("ws[1-3]")
        self.assertEqual((answers["ws1"]["cards"], answers["ws1"]["faults"]), (2, []))
        self.assertEqual(answers["ws2"]["faults"], ['nvidia-smi says "Failed to initialize NVML: Unknown Error"'])
        self.assertEqual(answers["ws3"]["cause"], "no_tool")
        self.assertIn("'nvidia-smi' is not recognized", answers["ws3"]["error"])

    def test_names_each_cause(self):
        self.install("ws-hangs/nvidia-smi", "exec sleep 1234")
        self.install("ws-rubbish/nvidia-smi", "echo moo")
        mismatch = "Failed to initialize NVML: Driver/library version mismatch"
        self.install("ws-stale/nvidia-smi", f"echo '{mismatch}'; exit 18")
        self.configure(
            f"""Host ws-off ws-off-behind\nPort {self.CLOSED}\nHost ws-off-behind\nProxyJump gate
            Host ws-stranger\nIdentityFile {self.folder}/stranger\nHost ws-new\nHostKeyAlias unknown"""
        )
        causes = {
            "ws-off": "unreachable",
            "ws-off-behind": "unreachable",
            "ws-stranger": "refused",
            "ws-new": "refused",
            "ws-hangs": "timed_out",
            "ws-empty": "no_tool",
            "ws-rubbish": "unreadable",
            "ws-stale": None,
        }
        answers = self.answers(*causes, "--timeout", "8")
        self.assertEqual({host: answer.get("cause") for host, answer in answers.items()}, causes)
        self.assertIn("Connection refused", answers["ws-off-behind"]["error"])
        self.assertEqual(self.log().count(f"connect_to 127.0.0.1 port {self.CLOSED}: failed"), 1)
        self.assertIn(mismatch, answers["ws-stale"]["faults"][0])

    def test_tells_the_ids_that_the_host_backend_does(self):
        ids = {"etc/machine-id": uuid.uuid4().hex, "sys/class/dmi/id/product_uuid": str(uuid.uuid4())}
        for path, text in ids.items():
            self.write(f"ws1/root/{path}", text + "\n")
        root = self.folder / "ws1/root"
        self.install("ws1/root/tools/nvidia-smi", f"echo '{smi_xml('ws1', 1)}'")
        self.write("ws1/root/dev/null", "")
        (root / "usr").mkdir()
        for name in ("bin", "lib", "lib64"):
            (root / name).symlink_to(f"usr/{name}")
        # The mount lives only in the login's own namespace, so that removing the folder cannot reach /usr.
        enter = f"mount --rbind /usr {root}/usr && PATH=/tools:/usr/bin exec /usr/sbin/chroot {root} /bin/sh -s"
        self.install("ws1/sh", f"exec unshare --mount /bin/sh -c '{enter}'")
        shutil.copy(self.folder / "all/dieshot-cli", root / "tools")
        self.configure("")
        self.collect("linux@ws1", "--ssh-config", self.config)

        def ids_in(*arguments):
            host = json.loads(self.must(CLI, "snapshot", *arguments))["host"]["properties"]
            return [host[key]["value"] for key in ("host.machine_id", "host.hardware_id")]

        name = self.inventory("hosts")["hosts"][0]["name"]
        own = ids_in("--backends", "host", "--sysfs", root / "sys")
        self.assertEqual(ids_in("--inventory", f"{name}@now", "--db", self.db), own)
        self.assertNotIn(ids["etc/machine-id"], own)


class SlurmLab(Lab):
    NODES = ("good", "hangs", "rubbish")
    GPUS = 2

    def configure(self, gres, more=""):
        shutil.rmtree(self.folder / "state", ignore_errors=True)
        for name in ["state", *(f"spool/{node}" for node in self.NODES)]:
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        settings = f"""ClusterName=test SlurmctldHost=localhost(127.0.0.1) SlurmUser=root AuthType=auth/munge
            AuthInfo=socket={self.folder}/munge ProctrackType=proctrack/linuxproc TaskPlugin=task/none MpiDefault=none
            SelectType=select/cons_tres SlurmdParameters=config_overrides ReturnToService=2 GresTypes=gpu KillWait=1
            StateSaveLocation={self.folder}/state SlurmdSpoolDir={self.folder}/spool/%n
            SlurmdPidFile={self.folder}/%n.pid SlurmctldPidFile={self.folder}/controller.pid""".split()
        for port, node in enumerate(self.NODES, 16821):
            own = gres if node == "good" else f"Gres=gpu:{self.GPUS}"
            settings.append(
                f"NodeName={node} NodeHostname=localhost NodeAddr=127.0.0.1 Port={port} CPUs=2 RealMemory=8000 {own}"
            )
        settings.append("PartitionName=all Nodes=ALL Default=YES State=UP\n" + more)
        os.environ["SLURM_CONF"] = str(self.write("slurm.conf", "\n".join(settings)))

    def start(self, more=""):
        for minor in range(self.GPUS):  # This /dev is the test's own.
            self.must("mknod", f"/dev/nvidia{minor}", "c", "1", "3")
            self.addCleanup(os.remove, f"/dev/nvidia{minor}")
        self.configure(f"Gres=gpu:{self.GPUS}", more)
        self.write("gres.conf", f"Name=gpu File=/dev/nvidia[0-{self.GPUS - 1}]\n")
        self.must("mungekey", "--create", "--keyfile", self.folder / "key")
        places = [f"--{option}={self.folder}/{option}" for option in ("pid-file", "seed-file")]
        self.serve("munged", "-Ff", f"--key-file={self.folder}/key", f"--socket={self.folder}/munge", *places)
        self.wait_for((self.folder / "munge").exists)
        self.serve("slurmctld", "-D", "-c")
        for node in self.NODES:
            self.serve("slurmd", "-D", "-N", node)
        self.wait_for(lambda: run("sinfo", "-hN", "-p", "all", "-o", "%T").stdout.split() == ["idle"] * len(self.NODES))

        # As under Slurm's device constraint, a job without both GPUs does not see both.
        both, one = self.write("both.xml", smi_xml("good", 2)), self.write("one.xml", smi_xml("good", 1))
        self.install(
            "bin/nvidia-smi",
            'case "$SLURMD_NODENAME $SLURM_STEP_GPUS" in hangs*) exec sleep 1234;; rubbish*) echo moo;;'
            f' "good 0,1") cat {both};; *) cat {one};; esac',
        )
        self.install("bin/sed", "exit 1")  # The nodes must not all tell this machine's ids and name.
        self.install("bin/uname", 'echo "$SLURMD_NODENAME"')
        self.enterContext(mock.patch.dict(os.environ, PATH=f"{self.folder}/bin:{os.environ['PATH']}"))

    def start_job(self, *options):
        self.serve("srun", "--job-name=theirs", "-w", "good", *options, "sleep", "100")
        self.wait_for(lambda: self.their_job().startswith("RUNNING"))
        return self.their_job()

    def their_job(self):
        return run("squeue", "-h", "--name=theirs", "-o", "%T %i").stdout

    def end_jobs(self):
        self.must("scancel", "--user=root")
        self.wait_for(lambda: not run("squeue", "-h").stdout)


class Slurm(SlurmLab):
    def test_preempts_no_job(self):
        self.start(
            "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\nSelectTypeParameters=CR_Core_Memory\n"
            "PartitionName=low Nodes=ALL PriorityTier=0\nPartitionName=whole Nodes=ALL OverSubscribe=EXCLUSIVE\n"
        )
        for taken, variables, error in [
            ("--gres=gpu:1 --mem=1000", {}, None),
            ("--gres=gpu:2 --mem=1000", {"SLURM_GRES": "gpu:2"}, None),
            ("--cpus-per-task=2 --mem=1000", {}, "was skipped: it has no spare core"),
            ("--mem=7000", {}, "was skipped: it has no spare memory"),
            ("--mem=1000", {"SLURM_PARTITION": "whole"}, "was skipped: a job there would preempt another"),
        ]:
            with self.subTest(taken):
                self.end_jobs()
                job = self.start_job("--partition=low", *taken.split())
                with mock.patch.dict(os.environ, variables):
                    result = run(CLI, "inventory", "collect", "--slurm", "good", "--json", "--db", self.db)
                self.assertEqual(self.their_job(), job)
                self.assertEqual(json.loads(result.stdout)["hosts"][0].get("error"), error)
        self.end_jobs()

    def test_reaches_other_nodes_from_within_a_job(self):
        self.start()
        self.must(
            "srun", "-w", "rubbish", "--mem=1000", CLI, "inventory", "collect", "--slurm", "good", "--db", self.db
        )
        self.assertEqual(self.states(), [("good", "present")] * 2)

    def test_collects_and_accepts_the_exported_gres(self):
        self.start()
        errors = self.collect("--slurm", "--timeout", "8")
        self.assertIsNone(errors["good"])
        self.assertIn("hung", errors["hangs"])
        self.assertIn("cannot be read", errors["rubbish"])
        self.assertEqual(self.states(), [("good", "present")] * 2)
        self.wait_for(lambda: not run("squeue", "-h").stdout)

        self.start_job("--gres=gpu:1", "--mem=1000")
        errors = self.collect("--slurm", "good", "gone", "--timeout", "12")
        self.assertEqual(errors, {"good": None, "gone": "is not a node of this cluster"})
        self.assertEqual(self.states(), [("good", "present")] * 2)
        self.end_jobs()

        exported = self.must(CLI, "inventory", "export", "--format", "gres", "--db", self.db)
        self.write("gres.conf", exported)
        self.configure(exported.split()[-1])
        check = run("slurmd", "-G", "-N", "good")  # It exits with 0 on errors too.
        self.assertNotIn("error", check.stderr)
        self.assertEqual(check.stderr.count("Type=rtx_4090 Count=1"), 2, check.stderr)


class FullDisk(Lab):
    def mount(self, size):
        self.disk = self.folder / "disk"
        self.disk.mkdir()
        self.must("mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", self.disk)
        self.addCleanup(run, "umount", "--lazy", self.disk)

    def add_until_full(self):
        self.inventory("add", "example:h100", "--host", "ws0")
        free = shutil.disk_usage(self.disk).free
        (self.disk / "ballast").write_bytes(bytes(free - 400_000))
        acknowledged = ["ws0"]
        for host in (f"ws{number}" for number in range(1, 500)):
            result = run(CLI, "inventory", "add", "example:h100", "--host", host, "--db", self.db)
            if result.returncode != 0:
                break
            acknowledged.append(host)
        self.assertEqual((result.returncode, result.stdout), (3, ""))
        self.assertRegex(result.stderr, "disk is full|No space left|Check free disk space")
        self.assertEqual(len(result.stderr.splitlines()), 1, result.stderr)

        (self.disk / "ballast").unlink()
        self.assertEqual([host["name"] for host in self.inventory("hosts")["hosts"]], acknowledged)
        self.assertEqual(self.must(CLI, "list", "--inventory", "--db", self.db).count("H100"), len(acknowledged))
        self.inventory("add", "example:h100", "--host", "later")

    def test_sqlite(self):
        self.mount("2m")
        self.db = self.disk / "lab.sqlite"
        self.add_until_full()

    def test_postgresql(self):
        self.mount("100m")
        programs = Path(shutil.which("initdb")).parent
        shutil.copytree(programs.parents[3], self.folder / "usr")  # Nobody else may enter root's home.
        programs = self.folder / programs.relative_to(programs.parents[4])
        nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "env", "-C", self.folder]
        self.must(*nobody, programs / "initdb", "-D", self.disk / "data", "-U", "lab", "-A", "trust", "-E", "UTF8")
        self.serve(*nobody, programs / "postgres", "-D", self.disk / "data", "-k", self.disk, "-c", "listen_addresses=")
        self.db = f"postgresql://lab@/postgres?host={self.disk}"
        self.wait_for(lambda: run(CLI, "inventory", "hosts", "--db", self.db).returncode != 3)
        self.add_until_full()


# A /dev and /run of its own, in which the tests may create what the services look for.
# With no address but 127.0.0.1, Slurm's resolver takes the machine to lack IPv4.
ISOLATE = """
ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost &&
mount -t tmpfs tmpfs /run && mkdir /run/dev && mount -t tmpfs tmpfs /run/dev &&
cp -a /dev/null /dev/zero /dev/random /dev/urandom /dev/tty /run/dev && mount --move /run/dev /dev && "$@" --inside
"""


def run_isolated():
    if os.geteuid() != 0:
        print("These tests need root.", file=sys.stderr)
        sys.exit(77)
    if "--inside" not in sys.argv:
        spaces = ["--net", "--uts", "--mount", "--pid", "--fork", "--mount-proc", "--kill-child"]
        os.execvp("unshare", ["unshare", *spaces, "sh", "-c", ISOLATE, "sh", sys.executable, *sys.argv])
    sys.argv.remove("--inside")
    unittest.main(verbosity=2)


if __name__ == "__main__":
    run_isolated()
