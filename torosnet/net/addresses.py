"""This machine's adapters and addresses, and listening on them."""

import os
import random
import re
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Literal

import ifaddr
from msgspec import Struct

from torosnet.endpoint import DEFAULT_PORT, needs_scope
from torosnet.errors import N_, InputError

# The kinds of adapter. A "virtual" one leads to a VPN, containers or virtual machines. An "unknown"
# one may lead anywhere: the adapter that a container sees from inside is an example.
Kind = Literal["hardware", "unknown", "virtual"]

# A port that the system picks is one that it also lends to outgoing connections, so it could be
# taken while a game is restarted. No system lends these.
SPARE_PORTS = range(12_000, 32_768)

_SYSFS = Path("/sys/class/net")
_ETHERNET = "1"
_POINT_TO_POINT, _NO_ARP = 0x10, 0x80
# Windows gives the driver's description, and macOS and the BSDs name an adapter after its driver.
_VIRTUAL_DRIVER = re.compile(
    r"virtual|vpn|tunnel|^(tap|bridge|feth|vmnet|vboxnet|zerotier)", re.IGNORECASE
)


def kind_of(adapter: ifaddr.Adapter) -> Kind:
    return _kind_on_linux(_folder(adapter)) if sys.platform == "linux" else kind_elsewhere(adapter)


def is_unplugged(adapter: ifaddr.Adapter) -> bool:
    """Whether the adapter has lost its link.

    This is checked only on Linux, since other systems remove such an adapter's address and route.
    """
    return _read(_folder(adapter) / "carrier") == "0"


def kind_elsewhere(adapter: ifaddr.Adapter) -> Kind:
    """Outside Linux: a tunnel has no hardware address, or else is known by its driver's name."""
    import psutil

    # On Windows, psutil's name for an adapter is the one that ifaddr gives to its addresses.
    listed = psutil.net_if_addrs().get(adapter.ips[0].nice_name, ())
    has_hardware_address = any(
        each.family == psutil.AF_LINK and each.address.strip("0:-") for each in listed
    )
    is_tunnel = listed and (not has_hardware_address or any(each.ptp for each in listed))
    return "virtual" if is_tunnel or _VIRTUAL_DRIVER.search(adapter.nice_name) else "unknown"


def _kind_on_linux(folder: Path) -> Kind:
    flags = int(_read(folder / "flags") or "0", 16)
    is_ethernet = _read(folder / "type") in (_ETHERNET, None)
    is_tun_or_tap = os.path.exists(folder / "tun_flags")
    if not is_ethernet or is_tun_or_tap or flags & (_POINT_TO_POINT | _NO_ARP):
        return "virtual"
    if _has_hardware(folder):
        return "hardware"
    return "virtual" if os.path.exists(folder / "bridge") else "unknown"


def _has_hardware(folder: Path) -> bool:
    """Whether it is a device, or a bridge, bond or VLAN on top of one."""
    try:
        names = [each.name for each in folder.iterdir()]
    except OSError:
        return False
    below = (folder / name for name in names if name.startswith("lower_"))
    return "device" in names or any(map(_has_hardware, below))


def _folder(adapter: ifaddr.Adapter) -> Path:
    # An address with a label is listed as "eth0:label".
    return _SYSFS / adapter.nice_name.partition(":")[0]


def _read(path: Path) -> str | None:
    try:
        return path.read_text().strip()
    except OSError:
        return None


# This address is reserved for documentation, so no real network has it. Asking for the route to it
# therefore finds the default route.
_ANYWHERE = "203.0.113.1"


class Interface(Struct, frozen=True):
    """One address of one adapter."""

    name: str
    index: int
    ip: IPv4Address | IPv6Address
    prefix: int
    kind: Kind = "unknown"
    is_unplugged: bool = False

    @property
    def network(self) -> IPv4Network | IPv6Network:
        return ip_network((self.ip, self.prefix), strict=False)

    @property
    def is_virtual(self) -> bool:
        """Whether it leads to a VPN or containers. An IPv4 /32 has no neighbours at all."""
        return self.kind == "virtual" or (self.ip.version, self.prefix) == (4, 32)


def interfaces(bind: str | None = None) -> list[Interface]:
    """The addresses to use, with the likeliest to be on the home network first."""
    everything = [each for adapter in ifaddr.get_adapters() for each in _interfaces_of(adapter)]
    found = list(filter(_is_up, everything))
    if bind and is_confined(bind):
        chosen = ip_address(bind.partition("%")[0])
        # Any address in 127.0.0.0/8 works, though the adapter lists only one.
        unlisted = Interface("", 0, chosen, 8 if chosen.is_loopback else chosen.max_prefixlen)
        return [next((each for each in found if each.ip == chosen), unlisted)]
    outward = _source_towards(_ANYWHERE)
    return sorted(found, key=lambda interface: _unlikeliness(interface, outward))


def is_confined(bind: str | None) -> bool:
    """Whether `--bind` names one address, and not all of them."""
    return bind is not None and not ip_address(bind).is_unspecified


def reachable_at(bind: str | None) -> tuple[str, ...]:
    """The addresses to give to others. Loopback is among them only if there is nothing else."""
    ours = interfaces(bind)
    outward = [each for each in ours if not each.ip.is_loopback]
    return tuple(dict.fromkeys(str(each.ip) for each in outward or ours))


def nearest_first(addresses: Iterable[str], bind: str | None) -> list[str]:
    """Another machine's addresses, starting with those on our home network."""
    networks = [each.network for each in interfaces(bind) if not each.is_virtual]

    def distance(address: str) -> int:
        ip = ip_address(address)
        return next((rank for rank, network in enumerate(networks) if ip in network), len(networks))

    return sorted(addresses, key=distance)


def with_scopes(addresses: Iterable[str], bind: str | None) -> list[str]:
    """The addresses, with each link-local one paired with every adapter of ours that has one."""
    scopes = {each.index for each in interfaces(bind) if needs_scope(str(each.ip))}
    return [
        scoped
        for address in addresses
        for scoped in ([f"{address}%{s}" for s in scopes] if needs_scope(address) else [address])
    ]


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


def bind_to_go_on(given: str | None, stored: str | None) -> str | None:
    """What was confined to one address stays so, unless another is `given`."""
    try:
        check_bind(given or stored)
    except InputError as error:
        if given:
            raise
        said = N_(
            "It was confined to {address}, which this machine no longer has. Give --bind with "
            "another address, or --bind 0.0.0.0 for every network."
        )
        raise InputError("bad_bind", said, address=stored) from error
    return given or stored


def listen(bind: str | None, port: int | None, preferred: int = DEFAULT_PORT) -> socket.socket:
    """A listening socket on `port`.

    If `port` is None, it uses the `preferred` port, or any free port if that one is not available.
    """
    usual = [preferred] if port is None else []
    for candidate in () if port else [*usual, *random.sample(SPARE_PORTS, 8)]:
        with suppress(OSError):
            return _listening(bind, candidate)
    try:
        return _listening(bind, port or 0)
    except OSError as error:
        raise InputError(
            "port_unavailable",
            N_("Cannot listen on port {port}: {cause}. Choose another, or leave --port out."),
            port=port or 0,
            # The socket module adds the address, in brackets and in English.
            cause=(error.strerror or str(error)).partition(" (")[0],
        ) from error


def _listening(bind: str | None, port: int) -> socket.socket:
    if bind is None and socket.has_dualstack_ipv6():
        return socket.create_server(("::", port), family=socket.AF_INET6, dualstack_ipv6=True)
    found = socket.getaddrinfo(bind or "0.0.0.0", port, flags=socket.AI_NUMERICHOST)
    family, *_, address = found[0]
    return socket.create_server(address, family=family)


def _interfaces_of(adapter: ifaddr.Adapter) -> list[Interface]:
    name, index = adapter.nice_name, adapter.index or 0
    kind, has_no_link = kind_of(adapter), is_unplugged(adapter)
    return [
        Interface(name, index, _ip_of(each), each.network_prefix, kind, has_no_link)
        for each in adapter.ips
    ]


def _ip_of(listed: ifaddr.IP) -> IPv4Address | IPv6Address:
    return ip_address(listed.ip if isinstance(listed.ip, str) else listed.ip[0])


def _is_up(interface: Interface) -> bool:
    """Whether the interface is up, judged by whether there is a route to its neighbours.

    Having an address is not enough, because an adapter that is down may keep its IPv4 address.
    """
    ip, network = interface.ip, interface.network
    if ip.version == 6 or ip.is_loopback or interface.prefix > 30:
        return True
    source = _source_towards(str(network[2] if network[1] == ip else network[1]))
    if source is None and sys.platform == "darwin":
        # macOS also fails the probe until the user allows Local Network access. Others can still
        # connect to us, and macOS itself takes the address from an adapter that loses its link.
        return True
    return source is not None and source in network


def _source_towards(destination: str) -> IPv4Address | None:
    """Our address on the route to somewhere. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((destination, 9))
        return IPv4Address(probe.getsockname()[0])
    return None


def _unlikeliness(interface: Interface, outward: IPv4Address | None) -> tuple[object, ...]:
    """A sort key that puts the likeliest address of the home network first."""
    ip = interface.ip
    return (
        ip.is_loopback,
        interface.is_virtual,
        interface.is_unplugged,
        ip.is_link_local,
        ip != outward,
        interface.kind != "hardware",
        ip.version,
    )
