"""What someone gets who records all that real pages send and receive, and plays it back."""

import gzip
import json
import socket
from contextlib import suppress
from urllib.parse import urlsplit

from websockets.frames import Frame, Opcode
from websockets.streams import StreamReader

from tests.support.parties import open_party
from tests.ui.web.phone import address
from tests.ui.web.test_party import TELEVISION, come_in

SECRETS = ("427105", "930586")
CHAT = "the cake is in the oven"
# The handshake's answer: a key and a tag.
ANSWER_BYTES = 48


def messages_in(stream, *, is_masked):
    """Those of a websocket, which masks what a browser sends."""
    reader, found = StreamReader(), []
    reader.feed_data(bytes(stream).partition(b"\r\n\r\n")[2])
    reader.feed_eof()
    with suppress(EOFError):
        while True:
            try:
                next(Frame.parse(reader.read_exact, mask=is_masked))
            except StopIteration as parsed:
                if parsed.value.opcode in (Opcode.TEXT, Opcode.BINARY):
                    found.append(bytes(parsed.value.data))
    return found


def overheard(wifi):
    """Everything, with the masks and the compression taken off."""
    for ways in wifi.captured:
        yield from map(bytes, ways.values())
        head, _, body = bytes(ways["down"]).partition(b"\r\n\r\n")
        if b" 101 " in head:
            yield from messages_in(ways["up"], is_masked=True)
        elif b"gzip" in head:
            yield gzip.decompress(body)


def replayed(wifi, url):
    """For each websocket that was recorded, the sizes of the messages that its copy is sent."""
    for ways in wifi.captured:
        head, gap, rest = bytes(ways["up"]).partition(b"\r\n\r\n")
        if b"/seat" in head and len(messages_in(ways["up"], is_masked=True)) > 1:
            with socket.create_connection(("127.0.0.1", urlsplit(url).port), 30) as link:
                link.sendall(head + gap)
                heard = link.recv(4096)
                with suppress(ConnectionError):
                    link.sendall(rest)
                    while more := link.recv(4096):
                        heard += more
            assert b" 101 " in heard
            yield sum(map(len, messages_in(heard, is_masked=False)))


def check_that_nothing_is_overheard(wifis, phones, *private):
    traffic = b"\n".join(piece for wifi in wifis for piece in overheard(wifi))
    inside = "\n".join(message for phone in phones for message in phone.said + phone.heard)
    hellos = [json.loads(each) for phone in phones for each in phone.said if '"token"' in each]
    credentials = {hello[field] for hello in hellos for field in ("token", "browser")}
    assert len(credentials) > len(phones) and b"class EncryptedSocket" in traffic
    for text in (*private, *credentials):
        assert text in inside and text.encode() not in traffic


def check_that_a_replay_gets_nothing(wifi, url):
    sizes = list(replayed(wifi, url))
    assert sizes and max(sizes) <= ANSWER_BYTES


def test_a_party(peers, scan, relay):
    running, opened = open_party(peers, "--players", 2, "--digits", 6)
    wifi, tv_wifi = relay(opened["url"]), relay(opened["tv_url"])
    television, ana, teo = scan(tv_wifi.url, **TELEVISION), scan(wifi.url), scan(wifi.url)
    for phone, name in ((ana, "Anastasia"), (teo, "Teodoro")):
        come_in(phone, name)
        running.expect("entered")
    for phone, secret in zip((ana, teo), SECRETS, strict=True):
        phone.enter(secret, "secret")
    teo.write(CHAT)
    ana.sees(CHAT)
    check_that_a_replay_gets_nothing(wifi, opened["url"])
    teo.open("board")
    teo.enter(SECRETS[0])
    ana.choose("give_up")
    assert running.finish() == 0
    television.sees("Teodoro wins", "#party")
    phones = (television, ana, teo)
    check_that_nothing_is_overheard((wifi, tv_wifi), phones, *SECRETS, CHAT, "Anastasia")

    running, opened = open_party(peers)
    check_that_a_replay_gets_nothing(wifi, opened["url"])
    running.send("quit")
    assert (running.finish(), running.named("entered")) == (3, [])


def test_a_team(peers, scan, relay):
    ana = peers.host("--web", "--team-size", 2, "--digits", 6)
    urls = [address(ana), address(ana, "teammate")]
    wifis = list(map(relay, urls))
    captain, luis = (scan(wifi.url) for wifi in wifis)
    luis.give_name("Luisito")
    eva = peers.start("eva", "join", ana.address, "--secret", SECRETS[1])
    captain.enter(SECRETS[0], "secret")
    luis.write(CHAT)
    captain.sees(CHAT)
    captain.page.locator("#toast").tap()
    captain.page.locator("#peek").tap()
    captain.sees(SECRETS[0])
    for wifi, url in zip(wifis, urls, strict=True):
        check_that_a_replay_gets_nothing(wifi, url)
    eva.send("resign")
    captain.sees("This device has checked the signatures itself")
    check_that_nothing_is_overheard(wifis, (captain, luis), *SECRETS, CHAT)
