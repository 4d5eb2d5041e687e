"""A real Slurm cluster on one machine: munged, slurmctld and a slurmd for each node.

It runs in a network namespace of its own, which has only a loopback device, and keeps its key, sockets and
state in a temporary folder. So it neither meets nor disturbs any other Slurm. It needs root.
"""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

NODES = ("n1", "n2", "n3")
PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "ip", "unshare", "nsenter")

CONFIGURATION = """\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/%n.pid
SlurmdSpoolDir={folder}/spool-%n
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=100
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog={folder}/task-prolog
MailProg=/bin/true
GresTypes=card
KillWait=5
{nodes}
PartitionName=main Nodes=ALL Default=YES
PartitionName=pair Nodes=n[1-2]
"""
NODE = "NodeName={name} NodeHostname={host} NodeAddr=127.0.0.1 Port={port} CPUs=2 RealMemory=2000 Gres=card:1"


class Cluster:
    def __init__(self):
        missing = [program for program in PROGRAMS if not shutil.which(program)]
        assert not missing, f"{missing} missing: apt install slurmctld slurmd slurm-client munge iproute2"
        assert os.geteuid() == 0, "slurmd and the network namespace need root"
        self.folder = Path(tempfile.mkdtemp(prefix="slurm-"))  # A socket's path must be short.
        self.folder.chmod(0o755)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("SLURM")}
        self.env["SLURM_CONF"] = str(self.folder / "slurm.conf")
        self.daemons = []
        self.enter = []  # Put before a command to run it inside the namespace.

    def start(self):
        self._configure()
        holder = self._daemon("namespace", "unshare", "--net", "sleep", "infinity")
        namespace = Path(f"/proc/{holder.pid}/ns/net")
        self.wait_for(lambda: namespace.readlink() != Path("/proc/self/ns/net").readlink(), "the namespace")
        self.enter = ["nsenter", f"--net={namespace}"]
        self.call("ip", "link", "set", "lo", "up")
        # With only 127.0.0.1, getaddrinfo takes the machine to have no IPv4 at all.
        self.call("ip", "address", "add", "127.0.0.2/8", "dev", "lo")

        files = [f"--{name}-file={self.folder}/munge.{name}" for name in ("key", "pid", "seed")]
        self._daemon("munged", "munged", "--foreground", f"--socket={self.folder}/munge.socket", *files)
        self.wait_for((self.folder / "munge.socket").exists, "munged")
        self._daemon("slurmctld", "slurmctld", "-D")
        for node in NODES:
            self._daemon(node, "slurmd", "-D", "-N", node)
        self.wait_until_idle()

    def stop(self):
        with contextlib.suppress(subprocess.SubprocessError, AssertionError):
            if len(self.daemons) > len(NODES):
                self.cancel_all()
        for daemon in reversed(self.daemons):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()
        shutil.rmtree(self.folder)

    def call(self, *command):
        return subprocess.check_output([*self.enter, *command], env=self.env, text=True, timeout=60).strip()

    def set_environment(self, node, variables):
        """Gives the jobs on one node these variables, which is how a test makes that node differ."""
        (self.folder / f"{node}.env").write_text("".join(f"export {k}={v}\n" for k, v in variables.items()))

    def set_state(self, node, state, reason="test"):
        self.call("scontrol", "update", f"NodeName={node}", f"State={state}", f"Reason={reason}")

    def job_states(self):
        return sorted(self.call("squeue", "--noheader", "--format=%T").split())

    def cancel_all(self):
        self.call("scancel", "--user=root")
        self.wait_for(lambda: not self.job_states(), "the jobs to end")

    def reset(self):
        self.cancel_all()
        for node, state in self._node_states().items():
            if state.startswith(("down", "drain")):
                self.set_state(node, "RESUME")
        self.wait_until_idle()

    def wait_until_idle(self):
        self.wait_for(lambda: set(self._node_states().values()) == {"idle"}, "idle nodes")

    def wait_for(self, condition, what):
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline or any(daemon.poll() is not None for daemon in self.daemons):
                logs = "\n".join(f"{log.name}: {log.read_text()[-800:]}" for log in self.folder.glob("*.log"))
                raise AssertionError(f"waited in vain for {what}\n{logs}")
            time.sleep(0.2)

    def _node_states(self):
        lines = self.call("sinfo", "--noheader", "--Node", "--format=%N %T").splitlines()
        return dict(line.split() for line in lines)

    def _configure(self):
        host = socket.gethostname().partition(".")[0]
        nodes = "\n".join(NODE.format(name=name, host=host, port=6821 + i) for i, name in enumerate(NODES))
        (self.folder / "slurm.conf").write_text(
            CONFIGURATION.format(host=host, folder=self.folder, nodes=nodes)
        )
        (self.folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")  # v2 would call on systemd.
        (self.folder / "munge.key").touch(0o600)
        (self.folder / "munge.key").write_bytes(os.urandom(128))
        (self.folder / "task-prolog").write_text(f'#!/bin/sh\ncat "{self.folder}/$SLURMD_NODENAME.env"\n')
        (self.folder / "task-prolog").chmod(0o755)
        for node in NODES:
            self.set_environment(node, {})

    def _daemon(self, name, *command):
        with (self.folder / f"{name}.log").open("wb") as log:
            self.daemons.append(
                subprocess.Popen([*self.enter, *command], env=self.env, stdout=log, stderr=log)
            )
        return self.daemons[-1]
