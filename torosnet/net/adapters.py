"""What kind of thing a network adapter is, as the operating system describes it."""

import os
import re
import sys
from pathlib import Path
from typing import Literal

import ifaddr

# "virtual" leads to a VPN, containers or virtual machines. "unknown" may lead anywhere: a
# container's own adapter is one.
Kind = Literal["hardware", "unknown", "virtual"]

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
    """Only Linux keeps the address and the route of an adapter that has lost its link."""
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
