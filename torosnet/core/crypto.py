"""Hashes, commitments and Ed25519 signatures.

Each use prefixes its data with its own tag, so bytes signed for one purpose are useless for
another.
"""

import secrets
from hashlib import sha256
from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from torosnet.core import canonical
from torosnet.core.rules import SideName

Domain = Literal["entry", "commitment", "transcript", "client", "server", "words", "party", "daily"]

_FIELD = 2**255 - 19
_ORDER_EIGHT = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
# The y coordinates of the points of small order. Anyone can forge signatures for such a key.
_SMALL_ORDER = frozenset({0, 1, _FIELD - 1, _ORDER_EIGHT, _FIELD - _ORDER_EIGHT})


def tagged(domain: Domain, data: bytes) -> bytes:
    return b"torosnet.v1.%b\0%b" % (domain.encode(), data)


def digest(domain: Domain, data: bytes) -> str:
    return sha256(tagged(domain, data)).hexdigest()


def random_hex() -> str:
    """32 bytes from the operating system, for a salt or a nonce."""
    return secrets.token_hex(32)


def commitment(match: str, round: int, side: SideName, secret: str, salt: str) -> str:
    """The hash that binds a side to its secret without showing it."""
    committed = {"match": match, "round": round, "side": side, "secret": secret, "salt": salt}
    return digest("commitment", canonical.encode(committed))


class SigningKey:
    """An installation's private key."""

    def __init__(self, private: bytes | None = None) -> None:
        self.private = secrets.token_bytes(32) if private is None else private
        self._key = Ed25519PrivateKey.from_private_bytes(self.private)
        self.public = self._key.public_key().public_bytes_raw().hex()

    def sign(self, domain: Domain, data: bytes) -> str:
        return self._key.sign(tagged(domain, data)).hex()


class PublicKey:
    """A key that checks signatures. A weak or non-canonical one is a `ValueError`."""

    def __init__(self, key: str) -> None:
        raw = bytes.fromhex(key)
        y = int.from_bytes(raw, "little") % 2**255
        if y >= _FIELD or y in _SMALL_ORDER:
            raise ValueError("weak key")
        self._key = Ed25519PublicKey.from_public_bytes(raw)

    def signed(self, domain: Domain, data: bytes, signature: str) -> bool:
        try:
            self._key.verify(bytes.fromhex(signature), tagged(domain, data))
        except InvalidSignature:
            return False
        return True


def derived_key(key: SigningKey, purpose: str) -> SigningKey:
    """Another key that only this key's holder has, and that need not be stored."""
    from cryptography.hazmat.primitives.hashes import SHA256
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    return SigningKey(
        HKDF(SHA256(), 32, None, f"torosnet.v1.{purpose}".encode()).derive(key.private)
    )
