"""An evening in three browser engines, on a private LAN, with all that goes wrong in a house.

python -m benchmarks.evening [FOLDER_FOR_SCREENSHOTS]     needs root

Each browser reaches the LAN from a host of its own, through a proxy that stands in for a phone's
network: it also asks for `.local` names by multicast DNS, as a phone does.
"""

import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import psutil

from benchmarks.common import fresh_peers
from tests.support import browsers
from tests.support.browsers import until
from tests.support.lan import Lan
from tests.support.parties import checked_table, open_party
from tests.ui.web.phone import OURS, SET_HIDDEN
from tests.ui.web.test_engines import ENTER, Player

# Each name's engine, and its host on the LAN. The party is on host 1.
DEVICES = {
    "television": ("chromium", 2),
    "Ana": ("chromium", 3),
    "Beto": ("webkit", 4),
    "Cid": ("firefox", 5),
}
SECRETS = {"Ana": "4271", "Beto": "9305", "Cid": "6842"}
NEW_ADDRESS = "10.77.0.99"
LOOK_UP = """
import sys
from zeroconf import AddressResolverIPv4, Zeroconf
name = AddressResolverIPv4(sys.argv[1] + ".")
name.request(Zeroconf(), 3000) and print(name.parsed_addresses()[0])
"""


def connect(lan, number, host, port):
    if host.startswith("toros-") and host.endswith(".local"):
        call = (sys.executable, "-c", LOOK_UP, host)
        host = lan.run(number, *call, stdout=subprocess.PIPE, text=True).stdout.strip()
    if not host.startswith("10.77.0."):
        raise ConnectionRefusedError(host)
    with lan.inside(number):
        link = socket.create_connection((host, port), 5)
    link.settimeout(None)
    return link


class Device(Player):
    def hide(self, is_hidden):
        self.browser.execute_script(f"({SET_HIDDEN})(arguments[0])", is_hidden)

    @contextmanager
    def frozen(self):
        """The page's process is stopped. Chromium's other processes go on answering pings."""
        ours = psutil.Process(self.browser.service.process.pid).children(recursive=True)
        renderers = [each for each in ours if "--type=renderer" in " ".join(each.cmdline())]
        try:
            for each in renderers:
                each.suspend()
            yield
        finally:
            for each in renderers:
                each.resume()

    def enter(self, digits, action="propose"):
        until(self.browser, f"document.querySelector('#game:not([hidden]) [data-action={action}]')")
        self.type("body", digits + ENTER)

    def fill(self, field, text):
        until(self.browser, f"document.querySelector('{field}').offsetWidth")
        self.type(field, text + ENTER)


class Evening:
    def __init__(self, lan, peers, devices, pictures):
        self.lan, self.peers, self.devices, self.pictures = lan, peers, devices, pictures
        self.party, self.opened = open_party(peers, "--max-attempts", 8, on=lan.on(1))
        self.television, self.since = devices["television"], time.monotonic()

    def note(self, what, frozen=None):
        print(f"{time.monotonic() - self.since:5.1f} s  {what}", flush=True)
        for name, device in self.devices.items() if self.pictures else ():
            if device is not frozen:
                device.browser.save_screenshot(self.pictures / f"{what[:24]} - {name}.png")
        self.since = time.monotonic()

    def come_in(self):
        bare, pin = self.opened["url"].partition("#")[0], self.opened["pin"]
        self.television.browser.set_window_size(1280, 860)
        self.television.browser.get(f"{bare}TV")
        self.television.fill("#pin", pin)
        for name in SECRETS:
            device = self.devices[name]
            device.browser.set_window_size(500, 860)
            device.browser.get(bare if name == "Beto" else self.opened["url"])
            if name == "Beto":
                device.fill("#pin", pin)
            device.fill("#name", name)
            device.sees("You are in")
            until(device.browser, "document.querySelector('video')?.paused === false")
        self.note("all are in, Beto and the television by the PIN")

    def fall_asleep(self):
        ana, beto, cid = map(self.devices.get, SECRETS)
        beto.hide(True)
        self.television.sees("Beto, unlock your phone.")
        self.note("a hidden page is called")
        with ana.frozen():
            cid.sees("Ana, Beto: unlock your phones.")
            self.note("a frozen page is called", ana)
            self.lan.cut(DEVICES["Cid"][1])
            self.television.sees("Ana, Beto, Cid: unlock your phones.")
            self.party.send("start")
            self.party.expect("asleep", players=[*SECRETS])
            assert not self.party.named("paired")
            self.note("a page that is cut off is called, and nobody is paired", ana)
        beto.hide(False)
        self.lan.mend(DEVICES["Cid"][1])

    def play(self, is_moving):
        sides = self.party.expect("paired")["players"]
        host, guest = (sides[side]["name"] for side in ("host", "guest"))
        for name in (host, guest):
            self.devices[name].enter(SECRETS[name], "secret")
        self.devices[guest].enter("1234")
        until(self.devices[guest].browser, f"document.querySelector('{OURS}')")
        if is_moving:
            self.note("the first match is under way")
            self.lan.move(1, NEW_ADDRESS)
        self.devices[host].enter(SECRETS[guest])
        if is_moving:
            self.devices[guest].sees("Cracked!")
            self.television.sees(NEW_ADDRESS)
            self.note("the address has changed, and play goes on with no scan")
        self.devices[guest].sees("You can no longer win")
        self.devices[guest].enter(SECRETS[host])
        assert self.party.expect("result")["winner"] == "host"

    def end(self):
        table = self.party.expect("party_over")["standings"]
        beto = self.devices["Beto"]
        beto.hide(True)
        self.party.expect("closing", players=["Beto"])
        self.note("the party is over, and waits for a hidden page")
        beto.hide(False)
        assert self.party.finish() == 0 and not self.party.named("name_asked")
        assert checked_table(self.peers, self.opened["folder"]) == table
        assert [row["played"] for row in table] == [2, 2, 2]
        self.note("it has exited, with the table of its folder")
        for device in map(self.devices.get, SECRETS):
            device.tap("#choices [name=review]")
            until(device.browser, "document.querySelector('#review li')")
            device.tap("#review-close", "#choices [name=proof]")
        self.note("each phone has its review")
        for device in map(self.devices.get, SECRETS):
            device.tap("#proof-read")
            root = "document.querySelector('iframe').contentDocument.documentElement"
            until(device.browser, f"{root} && {root}.dataset.verdict === 'verified'")
        self.note("each phone has checked the evening")


def main(pictures=None):
    with Lan(5) as lan, fresh_peers() as peers, ExitStack() as stack:
        devices = {
            name: Device(stack.enter_context(browsers.launched(engine, partial(connect, lan, n))))
            for name, (engine, n) in DEVICES.items()
        }
        evening = Evening(lan, peers, devices, pictures and Path(pictures))
        evening.come_in()
        evening.fall_asleep()
        for number in range(3):
            evening.play(is_moving=number == 0)
        evening.end()


if __name__ == "__main__":
    main(*sys.argv[1:])
