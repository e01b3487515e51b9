"""This machine's addresses, and addresses as people type them."""

import os
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import ifaddr
from msgspec import Struct

from torosnet.errors import N_, InputError

DEFAULT_PORT = 4271
# Reserved for documentation, so only the default route leads there.
_ANYWHERE = "203.0.113.1"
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
        Interface(adapter.nice_name, adapter.index or 0, ip)
        for adapter in ifaddr.get_adapters()
        for each in adapter.ips
        if _is_up(
            ip := ip_address(each.ip if isinstance(each.ip, str) else each.ip[0]),
            each.network_prefix,
        )
    ]
    if bind and not ip_address(bind).is_unspecified:
        chosen = ip_address(bind.partition("%")[0])
        # Any address in 127.0.0.0/8 works, though the adapter lists only one.
        return [each for each in found if each.ip == chosen][:1] or [Interface("", 0, chosen)]
    outward = _source_towards(_ANYWHERE)
    return sorted(found, key=lambda interface: _unlikeliness(interface, outward))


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


def _is_up(ip: IPv4Address | IPv6Address, prefix: int) -> bool:
    """An adapter that is down may keep its IPv4 address, but not the route to its neighbours."""
    if ip.version == 6 or ip.is_loopback or prefix > 30:
        return True
    network = ip_network((ip, prefix), strict=False)
    source = _source_towards(str(network[2] if network[1] == ip else network[1]))
    return source is not None and source in network


def _source_towards(destination: str) -> IPv4Address | None:
    """Our address on the route to somewhere. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((destination, 9))
        return IPv4Address(probe.getsockname()[0])
    return None


def _unlikeliness(interface: Interface, outward: IPv4Address | None) -> tuple[object, ...]:
    ip = interface.ip
    return ip.is_loopback, interface.is_virtual, ip.is_link_local, ip != outward, ip.version
