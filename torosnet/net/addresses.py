"""This machine's addresses, and addresses as people type them."""

import os
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr
from msgspec import Struct

from torosnet.errors import N_, InputError

DEFAULT_PORT = 4271
# Adapters that lead to containers, virtual machines or tunnels, and seldom to the next room.
_VIRTUAL = re.compile(
    "docker|br-|veth|virbr|vmnet|vbox|lx[cd]|cni|podman|u?tun|wg|tailscale|zt"
    "|hyper-v|vmware|virtualbox",
    re.IGNORECASE,
)


class Endpoint(Struct, frozen=True):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Interface(Struct, frozen=True):
    """One address of one adapter."""

    name: str
    index: int
    ip: IPv4Address | IPv6Address

    @property
    def is_virtual(self) -> bool:
        return bool(_VIRTUAL.match(self.name))


def interfaces(bind: str | None = None) -> list[Interface]:
    """The addresses to use, with the likeliest to be on the home network first."""
    found = [
        Interface(
            adapter.nice_name,
            adapter.index or 0,
            ip_address(ip.ip if isinstance(ip.ip, str) else ip.ip[0]),
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    ]
    if bind and not ip_address(bind).is_unspecified:
        chosen = ip_address(bind.partition("%")[0])
        # Any address in 127.0.0.0/8 works, though the adapter lists only one.
        return [each for each in found if each.ip == chosen][:1] or [Interface("", 0, chosen)]
    return sorted(filter(_is_up, found), key=_unlikeliness)


def reachable_at(bind: str | None) -> tuple[str, ...]:
    """The addresses to give to others. Loopback is among them only if there is nothing else."""
    ours = interfaces(bind)
    outward = [each for each in ours if not each.ip.is_loopback]
    return tuple(dict.fromkeys(str(each.ip) for each in outward or ours))


def with_scopes(addresses: Iterable[str], bind: str | None) -> list[str]:
    """A link-local address means nothing without an adapter, so each is paired with all of ours."""
    scopes = {each.index for each in interfaces(bind) if _needs_scope(str(each.ip))}
    return [
        scoped
        for address in addresses
        for scoped in ([f"{address}%{s}" for s in scopes] if _needs_scope(address) else [address])
    ]


def read_endpoint(typed: str) -> Endpoint | None:
    """The endpoint in ADDRESS[:PORT], or None if `typed` can only be the name of a game."""
    typed = typed.strip()
    host, colon, port = typed.rpartition(":")
    if is_ip(typed.strip("[]")) or not colon:
        host, port = typed, str(DEFAULT_PORT)
    host = host.strip("[]")
    if not is_ip(host):
        is_machine = bool(colon) or host == "localhost" or host.endswith((".local", ".lan"))
        is_spelt_as_one = host.isascii() and host.replace(".", "").replace("-", "").isalnum()
        if not (is_machine and is_spelt_as_one and port.isdecimal()):
            return None
    if not port.isdecimal() or len(port) > 5 or not 1 <= int(port) <= 65535:
        raise InputError("bad_address", N_("Give a port from 1 to 65535, as in 192.168.1.20:4271."))
    return Endpoint(host, int(port))


def is_ip(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def check_bind(bind: str | None) -> None:
    if bind is not None:
        try:
            _listening(str(ip_address(bind)), 0).close()
        except (OSError, ValueError) as error:
            raise InputError(
                "bad_bind",
                N_("{address} is not an address of this machine. See them with: torosnet doctor"),
                address=bind,
            ) from error


def listen(bind: str | None, port: int | None, preferred: int = DEFAULT_PORT) -> socket.socket:
    """A socket on `port`; without one, on the preferred port, or else on any that is free."""
    if port is None:
        with suppress(OSError):
            return _listening(bind, preferred)
    try:
        return _listening(bind, port or 0)
    except OSError as error:
        raise InputError(
            "port_unavailable",
            N_("Cannot listen on port {port}: {cause}. Choose another, or leave --port out."),
            port=port or 0,
            cause=os.strerror(error.errno) if error.errno else error,
        ) from error


def _listening(bind: str | None, port: int) -> socket.socket:
    if bind is None and socket.has_dualstack_ipv6():
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    family, *_, address = socket.getaddrinfo(bind or "0.0.0.0", port, flags=socket.AI_NUMERICHOST)[
        0
    ]
    return socket.create_server(address, family=family)


def _needs_scope(address: str) -> bool:
    return address.startswith("fe80:") and "%" not in address


def _is_up(interface: Interface) -> bool:
    """Whether there is a route from this address. Connecting a UDP socket sends nothing."""
    family = socket.AF_INET if interface.ip.version == 4 else socket.AF_INET6
    scope = f"%{interface.index}" if _needs_scope(str(interface.ip)) else ""
    try:
        own = socket.getaddrinfo(f"{interface.ip}{scope}", 0, family)[0][4]
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.bind(own)
            if interface.ip.version == 4 and not interface.ip.is_loopback:
                probe.connect(("224.0.0.251", 5353))
    except OSError:
        return False
    return True


def _unlikeliness(interface: Interface) -> tuple[object, ...]:
    ip = interface.ip
    is_homely = str(ip).startswith("192.168.")
    return ip.is_loopback, interface.is_virtual, ip.is_link_local, ip.version, not is_homely
