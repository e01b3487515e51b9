"""A secure link: TLS, and then each end proves its key, and the join code if there is one.

The TLS certificate is a throwaway that nobody trusts. Instead, each end signs the "transcript": a
hash of both hellos and of that certificate. An attacker in the middle must use a certificate of its
own, so the two ends would sign different transcripts, and the proofs would fail.
"""

import hmac
import secrets
import ssl
import tempfile
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Literal

from torosnet.core import crypto
from torosnet.engine.messages import refusal, write
from torosnet.errors import PeerError
from torosnet.net import hello
from torosnet.net.channel import Channel
from torosnet.net.join_code import JoinCode


@cache
def client_context() -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def server_context() -> tuple[ssl.SSLContext, bytes]:
    """A context with a new certificate, and that certificate in DER."""
    # Slow to import, and a guest never needs them.
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "torosnet")])
    certificate = x509.CertificateBuilder(
        issuer_name=name,
        subject_name=name,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
        not_valid_before=datetime(2000, 1, 1, tzinfo=UTC),
        not_valid_after=datetime(9999, 12, 31, tzinfo=UTC),
    ).sign(key, hashes.SHA256())
    # The ssl module can load a key only from a file. So the key is written encrypted, and the file
    # is deleted as soon as it has been loaded.
    password = secrets.token_hex().encode()
    pem = certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(password),
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.num_tickets = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "throwaway.pem")
        path.write_bytes(pem)
        context.load_cert_chain(path, password=password)
    return context, certificate.public_bytes(serialization.Encoding.DER)


HANDSHAKE_TIME = 10.0

End = Literal["client", "server"]


class Handshake:
    """The steps after the two hellos, for the client or for the server."""

    def __init__(
        self, channel: Channel, client_hello: bytes, server_hello: bytes, certificate: bytes
    ) -> None:
        parts = (sha256(part).digest() for part in (client_hello, server_hello, certificate))
        self._transcript = bytes.fromhex(crypto.digest("transcript", b"".join(parts)))
        self._channel = channel
        self._shared: bytes | None = None

    async def as_client(self, key: crypto.SigningKey, server_key: str, code: str | None) -> None:
        if code is not None:
            await self._run_pake("client", code)
        self._prove("client", key)
        if not await self._is_code_confirmed("server", server_key):
            raise refusal("wrong_code")
        hello.read(await self._channel.receive(), hello.Welcome)

    async def as_server(
        self, key: crypto.SigningKey, client_key: str, join_code: JoinCode | None
    ) -> None:
        if join_code:
            await self._run_pake("server", join_code.code)
        # The client confirms first, so every try at the code is counted before it learns anything.
        is_confirmed = await self._is_code_confirmed("client", client_key)
        if join_code:
            join_code.count_try(is_right=is_confirmed)
        self._prove("server", key)

    async def _run_pake(self, end: End, code: str) -> None:
        import spake2

        kind = spake2.SPAKE2_A if end == "client" else spake2.SPAKE2_B
        pake = kind(
            code.encode(),
            idA=crypto.tagged("client", self._transcript),
            idB=crypto.tagged("server", self._transcript),
        )
        self._channel.send(write(hello.Pake(pake.start().hex())))
        theirs = hello.read(await self._channel.receive(), hello.Pake)
        try:
            self._shared = pake.finish(bytes.fromhex(theirs.message))
        except Exception as error:
            # spake2 raises errors of many unrelated classes on a bad point.
            raise PeerError.because(
                "malformed pake: `message` must be the sender's letter and a point of the subgroup"
            ) from error

    def _prove(self, end: End, key: crypto.SigningKey) -> None:
        self._channel.send(write(hello.KeyProof(key.sign(end, self._transcript), self._mac(end))))

    async def _is_code_confirmed(self, end: End, key: str) -> bool:
        """Read the other end's proof. A bad signature is refused, with or without a code."""
        proof = hello.read(await self._channel.receive(), hello.KeyProof)
        try:
            is_signed = crypto.PublicKey(key).signed(end, self._transcript, proof.sig)
        except ValueError:
            is_signed = False
        if not is_signed:
            raise refusal("bad_proof", "`sig` is not the signature of the transcript by `key`")
        return hmac.compare_digest(proof.mac or "", self._mac(end) or "")

    def _mac(self, end: End) -> str | None:
        if self._shared is None:
            return None
        return hmac.digest(self._shared, crypto.tagged(end, self._transcript), "sha256").hex()
