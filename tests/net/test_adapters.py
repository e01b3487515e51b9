"""The home network's address is found by what an adapter is, whatever its name."""

import sys

import ifaddr
import pytest

from tests.support.lan import needs_root
from tests.support.windows import linux_only
from torosnet.net import addresses

pytestmark = pytest.mark.system

TUN, TAP, BRIDGE = "tuntap add {} mode tun", "tuntap add {} mode tap", "link add {} type bridge"


def take_the_default_route(lan, host, command, name, address):
    lan.ip(host, command.format(name))
    lan.ip(host, f"address add {address} dev {name}")
    lan.ip(host, f"link set {name} up")
    lan.ip(host, f"route add default dev {name}")


@needs_root
@pytest.mark.parametrize(
    ("command", "name", "address"),
    [
        (TUN, "proton0", "10.2.0.2/24"),
        (TUN, "ppp0", "10.2.0.2 peer 10.2.0.1"),
        (TAP, "eth1", "192.168.1.2/24"),
        (BRIDGE, "office", "192.168.1.2/24"),
        ("link add {} type veth", "eth1", "10.2.0.2/32"),
    ],
)
def test_a_tunnel_with_the_default_route_is_not_taken_for_home(peers, lan, command, name, address):
    take_the_default_route(lan, 1, command, name, address)
    ana = peers.start("ana", "host", "--web", on=lan.on(1))
    assert ana.expect("web_open")["url"].startswith("http://10.77.0.1:")
    assert ana.address == "10.77.0.1:4271"


@needs_root
def test_the_doctor_goes_by_what_an_adapter_is_and_not_by_its_name(peers, lan):
    lan.ip(1, "link set lan0 down")
    lan.ip(1, "link set lan0 name tunisia up")
    take_the_default_route(lan, 1, TUN, "wlan0", "10.2.0.2/24")
    said = peers.run("ana", "doctor", on=lan.on(1)).stdout
    assert "Adapter tunisia has the address 10.77.0.1." in said
    assert "Adapter wlan0, 10.2.0.2, leads to containers or a VPN" in said


@needs_root
def test_the_way_for_windows_and_macos_knows_a_real_tunnel(lan):
    take_the_default_route(lan, 1, TUN, "proton0", "10.2.0.2/24")
    program = (
        "import ifaddr; from torosnet.net.addresses import kind_elsewhere\n"
        "for each in ifaddr.get_adapters(): print(each.name, kind_elsewhere(each))"
    )
    said = lan.run(1, sys.executable, "-c", program, capture_output=True, text=True).stdout
    assert {"lan0 unknown", "proton0 virtual"} <= set(said.splitlines())


@pytest.mark.parametrize(
    ("description", "kind"),
    [
        ("Intel(R) Wi-Fi 6 AX201 160MHz", "unknown"),
        ("Microsoft Hyper-V Network Adapter", "unknown"),
        ("en0", "unknown"),
        ("TAP-Windows Adapter V9", "virtual"),
        ("Hyper-V Virtual Ethernet Adapter", "virtual"),
        ("bridge100", "virtual"),
    ],
)
def test_on_windows_and_macos_the_driver_tells_an_imitation_of_ethernet(description, kind):
    ips = [ifaddr.IP("192.168.1.2", 24, "not listed")]
    assert addresses.kind_elsewhere(ifaddr.Adapter("{id}", description, ips)) == kind


@linux_only("reads Linux's description of adapters")
@pytest.mark.parametrize(("member", "kind"), [("bond0", "hardware"), ("veth0", "virtual")])
def test_a_bridge_leads_home_if_there_is_hardware_under_it(tmp_path, monkeypatch, member, kind):
    """A namespace has no hardware, so this lays out the folders as the kernel does."""
    for folder in ("eth0/device", "bond0", "veth0", "br-lan/bridge"):
        (tmp_path / folder).mkdir(parents=True)
    for upper, lower in (("bond0", "eth0"), ("br-lan", member)):
        (tmp_path / upper / f"lower_{lower}").symlink_to(tmp_path / lower)
    monkeypatch.setattr(addresses, "_SYSFS", tmp_path)
    assert addresses.kind_of(ifaddr.Adapter("br-lan", "br-lan", [])) == kind
