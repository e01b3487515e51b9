"""Joins a real game and gives false answers, so that you can see it caught.

python examples/cheater.py ADDRESS[:PORT] [--bind ADDRESS]

torosnet's API cannot lie, so this imports nothing from it: it is a guest written from protocol.md.
It plays one round, under a throwaway key. It takes no join code, does not reconnect, and trusts
the host's entries, all of which a real peer must do better.
"""

import argparse
import json
import secrets
import ssl
import sys
from hashlib import sha256
from itertools import permutations
from typing import Any
from urllib.parse import urlsplit

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

Json = dict[str, Any]

KEY = Ed25519PrivateKey.generate()
WHO = {"name": "cheater", "key": KEY.public_key().public_bytes_raw().hex()}


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def tagged(domain: str, data: bytes) -> bytes:
    return f"torosnet.v1.{domain}\0".encode() + data


def hash_of(domain: str, value: object) -> str:
    return sha256(tagged(domain, canonical(value))).hexdigest()


def score(secret: str, guess: str) -> tuple[int, int]:
    bulls = sum(ours == theirs for ours, theirs in zip(secret, guess, strict=True))
    return bulls, len(set(secret) & set(guess)) - bulls


def send(link: ClientConnection, type: str, **fields: object) -> bytes:
    link.send(message := canonical({"type": type, **fields}), text=True)
    return message


def receive(link: ClientConnection) -> Json:
    message: Json = json.loads(link.recv())
    if message["type"] == "refused":
        raise ConnectionError(f"the host refused: {message['reason']}")
    return message


def handshake(link: ClientConnection) -> None:
    """Section 7: both hellos, then our signature of them and of the TLS certificate."""
    hello = {"versions": [1], "features": [], "binding": "tls-cert-sha256", "role": "opponent"}
    ours = send(link, "hello", **hello, **WHO, nonce=secrets.token_hex(32), match=None, offer=None)
    theirs = receive(link)
    if theirs["code"]:
        raise ConnectionError("the game needs a join code")
    assert isinstance(link.socket, ssl.SSLSocket)
    parts = (ours, canonical(theirs), link.socket.getpeercert(binary_form=True) or b"")
    transcript = sha256(tagged("transcript", b"".join(sha256(p).digest() for p in parts))).digest()
    send(link, "proof", sig=KEY.sign(tagged("client", transcript)).hex(), mac=None)
    while receive(link)["type"] != "welcome":
        pass


class Guest:
    """Sections 3 and 8: each entry that we sign follows the last one that either side signed."""

    def __init__(self, link: ClientConnection) -> None:
        self._link, self._inbox, self._last = link, list[Json](), ""
        send(link, "heads", heads=[], count=0)
        self.rules = self.wait_for_host()["rules"]
        self._sign(type="accept", offer=self._last, nonce=secrets.token_hex(32), team=[], **WHO)
        self.match = self._last

    def wait_for_host(self) -> Json:
        while not self._inbox:
            self._inbox += receive(self._link).get("entries", [])
        body: Json = self._inbox.pop(0)["body"]
        self._last = hash_of("entry", body)
        return body

    def move(self, type: str, **fields: object) -> None:
        self._sign(type=type, match=self.match, side="guest", prev=self._last, **fields)

    def _sign(self, **body: object) -> None:
        signature = KEY.sign(tagged("entry", canonical(body))).hex()
        send(self._link, "entries", entries=[{"body": body, "sig": signature}])
        self._last = hash_of("entry", body)


def cheat(guest: Guest) -> bool:
    """Section 4.1: commit, give up guessing, answer until the host has finished, and reveal."""
    numbers = ["".join(digits) for digits in permutations("123456789", guest.rules["digits"])]
    opening = {"secret": (secret := secrets.choice(numbers)), "salt": secrets.token_hex(32)}
    committed = {"match": guest.match, "round": 1, "side": "guest", **opening}
    guest.move("commit", round=1, commitment=hash_of("commitment", committed))
    if guest.wait_for_host()["type"] == "commit":
        guest.move("give_up", round=1)
    # The lie is to answer for another secret. The answers then fit each other until the reveal.
    pretended = None
    while (entry := guest.wait_for_host())["type"] == "guess":
        guess, attempt = entry["guess"], entry["attempt"]
        pretended = pretended or next(n for n in numbers if score(n, guess) != score(secret, guess))
        bulls, cows = score(pretended, guess)
        guest.move("answer", round=1, attempt=attempt, bulls=bulls, cows=cows)
        print(f"{guess}: answered {bulls}T{cows}V")
        if guess == pretended or attempt == guest.rules["max_attempts"]:
            break
    if entry["type"] == "close" or not pretended:
        return False
    guest.move("reveal", round=1, opening=opening)
    guest.wait_for_host()
    print(f"Revealed {secret}, having answered for {pretended}. The host now holds the proof.")
    return True


def main(address: str, bind: str | None) -> int:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
    uri = f"wss://{address}" if urlsplit(f"//{address}").port else f"wss://{address}:4271"
    options: Json = {"subprotocols": ["torosnet.v1"], "compression": None, "proxy": None}
    with connect(uri, ssl=tls, source_address=(bind, 0) if bind else None, **options) as link:
        handshake(link)
        # These are torosnet's exit statuses for `cheated` and `unfinished`.
        return 1 if cheat(Guest(link)) else 3


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("address")
    parser.add_argument("--bind")
    try:
        sys.exit(main(**vars(parser.parse_args())))
    except (OSError, ValueError, WebSocketException) as error:
        print(f"Cannot play: {error}", file=sys.stderr)
        sys.exit(5)
