"""A fresh Debian in a folder, and commands inside it. Needs root."""

import contextlib
import os
import shutil

from workbench import run, workspace

# The mounts are private and the processes have a namespace of their own, so both end with the command.
ENTER = """
mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && mount --rbind /sys "$0/sys" &&
chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive sh -ec "$1"
"""


def inside(system, script):
    return run("unshare", "--mount", "--pid", "--fork", "--kill-child", "bash", "-c", ENTER, system, script)


def debian_mirror():
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian")
    assert mirrors, "apt knows no Debian mirror here; run this on Debian, after apt-get update"
    return mirrors.split()[0]


@contextlib.contextmanager
def fresh_systems(release="bookworm"):
    """Makes a new copy of the smallest Debian that can clone a repository."""
    assert os.geteuid() == 0, "run this as root: it uses debootstrap and chroot"
    with workspace(f"fresh-{release}") as folder:
        base = folder / "base"
        if not base.exists():
            run("debootstrap", "--variant=minbase", "--include=git", release, base, debian_mirror())
            # The mirror may be known to this machine alone; waiting for the disk would double the time.
            shutil.copy("/etc/hosts", base / "etc/hosts")
            (base / "etc/dpkg/dpkg.cfg.d/unsafe-io").write_text("force-unsafe-io\n")

        def copy(name):
            run("rm", "-rf", "--one-file-system", folder / name)
            run("cp", "-a", base, folder / name)
            return folder / name

        yield copy
