"""The server's end of the encrypted link to a page: Noise_NK_25519_ChaChaPoly_SHA256.

The handshake is that of the Noise Protocol Framework, revision 34, with no prologue and with empty
payloads. The page is given our public key in its script, so it tells its token to nobody else, even
if they answer at our address or to our name. Its own end is `ui/web/static/noise.js`.
"""

import hashlib
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from torosnet.net.channel import Channel

PROTOCOL = b"Noise_NK_25519_ChaChaPoly_SHA256"
# The most that one Noise message holds. A message of ours that is as long or longer is sent in
# pieces, and its last piece is the first that is shorter than this.
PIECE_BYTES = 65535 - 16
# Sent in place of the handshake's answer, to a page that was served with another key.
OTHER_KEY = b"?"


class ServerKey:
    """It follows from a random text, which is stored so that open pages outlive a restart."""

    def __init__(self, seed: str) -> None:
        self.private = X25519PrivateKey.from_private_bytes(_hash(seed.encode()))
        self.public = self.private.public_key().public_bytes_raw()


class _Cipher:
    """Numbers its messages, so that none can be repeated, left out or moved."""

    def __init__(self, key: bytes) -> None:
        self._aead = ChaCha20Poly1305(key)
        self._nonces = (bytes(4) + number.to_bytes(8, "little") for number in count())

    def encrypt(self, plaintext: bytes, associated: bytes = b"") -> bytes:
        return self._aead.encrypt(next(self._nonces), plaintext, associated)

    def decrypt(self, ciphertext: bytes, associated: bytes = b"") -> bytes:
        return self._aead.decrypt(next(self._nonces), ciphertext, associated)


class EncryptedChannel:
    """A channel after its handshake. A message that is not authentic ends it."""

    def __init__(self, channel: Channel, receiving: bytes, sending: bytes) -> None:
        self.remote_host = channel.remote_host
        self._channel = channel
        self._receiving, self._sending = _Cipher(receiving), _Cipher(sending)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        with suppress(ConnectionError):
            while True:
                yield await self.receive()

    async def receive(self) -> bytes:
        try:
            return self._receiving.decrypt(await self._channel.receive())
        except InvalidTag as error:
            raise ConnectionError("not authentic") from error

    def send(self, message: bytes) -> None:
        for start in range(0, len(message) + 1, PIECE_BYTES):
            self._channel.send(self._sending.encrypt(message[start : start + PIECE_BYTES]))

    async def send_in_turn(self, message: bytes) -> None:
        """Send at the pace at which the other end reads."""
        self.send(message)
        await self._channel.drain()

    def hang_up(self) -> None:
        self._channel.hang_up()


async def accept(channel: Channel, key: ServerKey) -> EncryptedChannel:
    """Answer the page's half of the handshake, or raise `ConnectionError`."""
    channel.is_binary = True
    first, ephemeral = await channel.receive(), X25519PrivateKey.generate()
    theirs, tag = first[:32], first[32:]
    ours = ephemeral.public_key().public_bytes_raw()
    # The framework calls these two `h` and `ck`.
    transcript = _hash(_hash(_hash(PROTOCOL) + key.public) + theirs)
    try:
        their_key = X25519PublicKey.from_public_bytes(theirs)
        chain, cipher_key = _two_keys(PROTOCOL, key.private.exchange(their_key))
        _Cipher(cipher_key).decrypt(tag, transcript)
    except (InvalidTag, ValueError) as error:
        channel.send(OTHER_KEY)
        raise ConnectionError("another key") from error
    transcript = _hash(_hash(transcript + tag) + ours)
    chain, cipher_key = _two_keys(chain, ephemeral.exchange(their_key))
    channel.send(ours + _Cipher(cipher_key).encrypt(b"", transcript))
    return EncryptedChannel(channel, *_two_keys(chain, b""))


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def _two_keys(chain: bytes, secret: bytes) -> tuple[bytes, bytes]:
    keys = HKDF(SHA256(), 64, salt=chain, info=b"").derive(secret)
    return keys[:32], keys[32:]
