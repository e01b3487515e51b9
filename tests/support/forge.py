"""Writes records as protocol.md describes them, fair or not, with none of torosnet's code."""

import copy
from functools import cache
from hashlib import sha256

import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

OTHER = {"host": "guest", "guest": "host"}
RULES = {"digits": 4, "rounds": 1, "turns": "alternate", "max_attempts": 50, "leading_zero": True}
NAMES = {"host": "ana", "guest": "eva"}

private_key = cache(Ed25519PrivateKey.from_private_bytes)


def tagged(domain, value):
    return f"torosnet.v1.{domain}\0".encode() + rfc8785.dumps(value)


def fixed(label):
    """32 bytes that stand in for random ones, so that a record comes out the same each time."""
    return sha256(label.encode()).hexdigest()


def true_answer(secret, guess):
    bulls = sum(a == b for a, b in zip(secret, guess, strict=False))
    return bulls, sum(min(secret.count(d), guess.count(d)) for d in set(guess)) - bulls


class Forge:
    """Each method appends an entry after `head`, and returns the forge."""

    def __init__(self, *, keys=NAMES, names=NAMES, offer=(), nonce="accept", **rules):
        self.rules = RULES | rules
        self.seeds = {side: bytes.fromhex(fixed(f"key of {who}")) for side, who in keys.items()}
        self.lines = []
        self.round = 0
        self.secrets, self.attempts = {}, {}
        terms = {"type": "offer", "v": 1, "requires": [], "rules": self.rules}
        offered = self.sign("host", terms | self._who("host", names, "offer") | dict(offer))
        accept = {"type": "accept", "offer": offered} | self._who("guest", names, nonce)
        self.match = self.head = self.sign("guest", accept)

    @property
    def data(self):
        return b"".join(self.lines)

    @property
    def opener(self):
        return "guest" if self.round % 2 else "host"

    def key(self, side):
        return private_key(self.seeds[side])

    def sign(self, side, body):
        signed = tagged("entry", body)
        self.lines.append(
            rfc8785.dumps({"body": body, "sig": self.key(side).sign(signed).hex()}) + b"\n"
        )
        return sha256(signed).hexdigest()

    def stray(self, side, kind, prev=None, **fields):
        """An entry that the chain does not go on from. Gives its hash."""
        link = {"type": kind, "match": self.match, "side": side, "prev": prev or self.head}
        return self.sign(side, link | fields)

    def move(self, side, kind, **fields):
        self.head = self.stray(side, kind, **{"round": self.round} | fields)
        return self

    def fork(self):
        """Another forge at this place, which writes into the same file."""
        twin = copy.deepcopy(self)
        twin.lines = self.lines
        return twin

    def opening(self, side):
        return {"secret": self.secrets[side], "salt": fixed(f"salt {self.round} {side}")}

    def commitment(self, side):
        sealed = {"match": self.match, "round": self.round, "side": side} | self.opening(side)
        return sha256(tagged("commitment", sealed)).hexdigest()

    def next_round(self, host="4271", guest="9305"):
        self.round += 1
        self.secrets, self.attempts = {"host": host, "guest": guest}, {"host": 0, "guest": 0}
        return self

    def commit(self, side):
        return self.move(side, "commit", commitment=self.commitment(side))

    def start(self, **secrets):
        self.next_round(**secrets)
        return self.commit(self.opener).commit(OTHER[self.opener])

    def start_run(self, secret="4271"):
        """In a one-way match only the host commits."""
        return self.next_round(host=secret).commit("host")

    def guess(self, side, guess):
        self.attempts[side] += 1
        self.pending = guess
        return self.move(side, "guess", attempt=self.attempts[side], guess=guess)

    def answer(self, side, told=None):
        bulls, cows = told or true_answer(self.secrets[side], self.pending)
        return self.move(side, "answer", attempt=self.attempts[OTHER[side]], bulls=bulls, cows=cows)

    def play(self, script):
        """Attempts such as `g1234 h5678=1T0V g-`: who guesses, what, and any false answer."""
        for step in script.split():
            side = "host" if step[0] == "h" else "guest"
            guess, _, told = step[1:].partition("=")
            if guess == "-":
                self.move(side, "give_up")
            else:
                self.guess(side, guess).answer(OTHER[side], told and (int(told[0]), int(told[2])))
        return self

    def reveal(self, side, **changes):
        return self.move(side, "reveal", opening=self.opening(side) | changes)

    def reveals(self):
        return self.reveal(self.opener).reveal(OTHER[self.opener])

    def whole_round(self, script, **secrets):
        return self.start(**secrets).play(script).reveals()

    def close(self, side, reason="leave", *, opens=True, prev=None, ext=None, **changes):
        opening = self.opening(side) | changes if opens else None
        remarks = {"ext": ext} if ext else {}
        self.last_close = self.stray(side, "close", prev, reason=reason, opening=opening, **remarks)
        return self

    def acknowledge(self, side, **ext):
        return self.close(side, ext={"after": self.last_close, **ext})

    def _who(self, side, names, nonce):
        key = self.key(side).public_key().public_bytes_raw().hex()
        return {"nonce": fixed(nonce), "name": names[side], "key": key, "team": []}
