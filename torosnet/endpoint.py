"""An address with a port, as people type it and read it."""

from collections.abc import Iterable
from ipaddress import ip_address

from msgspec import Struct

from torosnet.errors import N_, InputError

DEFAULT_PORT = 4271


class Endpoint(Struct, frozen=True):
    """A host, by its address or its name, and a TCP port."""

    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def read_endpoint(typed: str) -> Endpoint | None:
    """The endpoint in ADDRESS[:PORT], or None if `typed` can only be the name of a game."""
    typed = typed.strip()
    host, colon, port = typed.rpartition(":")
    # `ip_address` accepts any text as an IPv6 scope, even "2]:4271", so check the bracket first.
    if not colon or (not host.endswith("]") and is_ip(typed.strip("[]"))):
        host, port = typed, str(DEFAULT_PORT)
    host = host.strip("[]")
    if not is_ip(host):
        is_machine = bool(colon) or host == "localhost" or host.endswith((".local", ".lan"))
        is_host_name = host.isascii() and host.replace(".", "").replace("-", "").isalnum()
        if not (is_machine and is_host_name and port.isdecimal()):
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


def split_off_endpoint(typed: str) -> tuple[str | None, str]:
    """The first address among some words, and the other words."""
    words = typed.replace("@", " ").split()
    address = next(filter(read_endpoint, words), None)
    return address, " ".join(word for word in words if word != address)


def worth_typing(hosts: Iterable[str], port: int) -> list[Endpoint]:
    """The endpoints that can be typed as they are on another machine, or all if none can."""
    endpoints = [Endpoint(host, port) for host in hosts]
    return [each for each in endpoints if not needs_scope(each.host)] or endpoints


def needs_scope(host: str) -> bool:
    """Whether this is a link-local address that lacks the adapter's name, as in %eth0."""
    return host.startswith("fe80:") and "%" not in host
