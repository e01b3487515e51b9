"""The `.local` address, asked for by another machine of a private LAN."""

import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.support.lan import needs_root

pytestmark = [needs_root, pytest.mark.skipif(not shutil.which("dig"), reason="needs dig")]

GET = """import http.client, sys
for host in sys.argv[1:]:
    link = http.client.HTTPConnection("10.77.0.1", 4272, timeout=20)
    link.request("GET", "/", headers={"Host": f"{host}:4272"})
    print(link.getresponse().status)"""


def test_the_name_resolves_is_the_only_one_accepted_and_outlives_the_program(peers, lan):
    def output(*command):
        return lan.run(2, *command, stdout=subprocess.PIPE, text=True).stdout.split()

    ana = peers.start("ana", "play", "--web", on=lan.on(1))
    offer = ana.expect("web_open")
    name = urlsplit(offer["others"][0]).hostname
    assert offer["others"][0] == offer["url"].replace("10.77.0.1", name)
    assert name.endswith(".local")
    assert output("dig", "-p", "5353", "@10.77.0.1", name, "A", "+notcp", "+short") == ["10.77.0.1"]
    hosts = (name, "other.local", f"{name}.example.test", name.replace(".", "x"))
    assert output(sys.executable, "-c", GET, *hosts) == ["200", "421", "421", "421"]
    ana.kill()
    assert peers.start("ana", "resume", "--web", on=lan.on(1)).expect("web_open") == offer


def test_a_host_that_is_not_advertised_advertises_no_name(peers, lan):
    ana = peers.start("ana", "host", "--web", "--no-advertise", on=lan.on(1))
    assert ana.expect("web_open")["others"] == []
