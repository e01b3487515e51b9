"""A private network of namespaces on one bridge, with no way out. It needs root."""

import ctypes
import os
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.windows import PREFIX

needs_root = pytest.mark.skipif(
    sys.platform != "linux"
    or os.geteuid() != 0
    or not (shutil.which("ip") and shutil.which("nft")),
    reason="needs root, iproute2 and nftables, to make a private LAN"
    if sys.platform == "linux"
    else f"{PREFIX}only Linux has network namespaces",
)


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True, timeout=30)


class Lan:
    """Host N has the address 10.77.0.N, on the adapter lan0."""

    def __init__(self, hosts=2):
        self._name, self._hosts = f"toros{secrets.token_hex(4)}", range(1, hosts + 1)
        self._switch = f"{self._name}-0"

    def __enter__(self):
        ip(f"netns add {self._switch}")
        ip(f"-n {self._switch} link add br0 up type bridge mcast_snooping 0")
        for host in self._hosts:
            ip(f"netns add {self._name}-{host}")
            self.ip(host, f"link add lan0 type veth peer name port{host} netns {self._switch}")
            ip(f"-n {self._switch} link set port{host} master br0 up")
            self.run(host, "sh", "-c", "echo 0 > /proc/sys/net/ipv6/conf/lan0/accept_dad || true")
            self.ip(host, f"address add 10.77.0.{host}/24 dev lan0")
            self.ip(host, "link set lo up")
            self.ip(host, "link set lan0 up")
        return self

    def __exit__(self, *_):
        for host in (0, *self._hosts):
            ip(f"netns delete {self._name}-{host}")

    def on(self, host):
        """What to put before a command, to run it on a host."""
        return ("ip", "netns", "exec", f"{self._name}-{host}")

    @contextmanager
    def inside(self, host):
        """Put this thread on a host for the block, with the sockets and processes that it makes."""
        setns = ctypes.CDLL(None).setns
        paths = (Path("/proc/thread-self/ns/net"), Path(f"/run/netns/{self._name}-{host}"))
        with paths[0].open() as before, paths[1].open() as there:
            assert setns(there.fileno(), 0) == 0
            try:
                yield
            finally:
                assert setns(before.fileno(), 0) == 0

    def run(self, host, *command, **options):
        return subprocess.run([*self.on(host), *command], check=True, timeout=30, **options)

    def ip(self, host, arguments):
        ip(f"-n {self._name}-{host} {arguments}")

    def cut(self, host):
        """Packets vanish silently, as on bad Wi-Fi."""
        ip(f"-n {self._switch} link set port{host} nomaster")

    def mend(self, host):
        ip(f"-n {self._switch} link set port{host} master br0")

    def move(self, host, address):
        self.ip(host, "address flush dev lan0")
        self.ip(host, f"address add {address}/24 dev lan0")

    def drop(self, host, packets):
        """Drop the incoming packets that an nftables expression matches."""
        chain = f"type filter hook input priority 0; iifname lan0 {packets} drop;"
        self.run(host, "nft", f"table inet trouble {{ chain input {{ {chain} }}; }}")
