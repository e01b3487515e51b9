"""The page's own cryptography, held to the RFCs' vectors and to `cryptography`."""

import json
import random
import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.poly1305 import Poly1305
from noise.connection import Keypair, NoiseConnection

from tests.support.needs import needs_node
from torosnet.net.noise import PROTOCOL
from torosnet.ui.receipt import script
from torosnet.ui.web import page_files

pytestmark = [needs_node, pytest.mark.filterwarnings("ignore:One of ephemeral")]

CALLS = """
const bytesIn = (value) => (typeof value === "string" ? fromHex(value) : value);
// The whole of one connection, with a chosen secret for the page.
function talk(theirKey, secret, answer, heard, said) {
  Object.defineProperty(globalThis, "crypto", { value: { getRandomValues: () => secret } });
  const [first, finish] = beginHandshake(theirKey);
  const ciphers = finish(answer);
  return ciphers && joined(first, ciphers.unseal(heard), ciphers.seal(said), ciphers.seal(said));
}
const functions = { x25519, chacha20, poly1305, encrypt, decrypt, talk };
const results = calls.map(([name, ...given]) => functions[name](...given.map(bytesIn)));
console.log(JSON.stringify(results.map((each) => each && toHex(each))));
"""
NINE = bytes([9]).ljust(32, b"\0")
# RFC 8439, section 2.8.2.
SUNSCREEN = (
    b"Ladies and Gentlemen of the class of '99: If I could offer you only one tip for the future, "
    b"sunscreen would be it."
)


def in_the_page(*calls):
    """Each call is a function's name and its arguments. Bytes may be given as hex."""
    ours = [(page_files.FOLDER / f"{n}.js").read_text("utf-8") for n in ("dom", "ciphers", "noise")]
    source = [
        f"const calls = {json.dumps(calls, default=bytes.hex)};",
        script.module("sha2"),
        *ours,
    ]
    done = subprocess.run(
        ["node"], input="\n".join([*source, CALLS]), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0, done.stderr
    return [None if each is None else bytes.fromhex(each) for each in json.loads(done.stdout)]


def test_x25519_gives_the_vectors_of_rfc_7748():
    alice = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
    bob_public = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
    found = in_the_page(
        (
            "x25519",
            "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
            "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
        ),
        (
            "x25519",
            "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
            "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
        ),
        ("x25519", NINE, NINE),
        ("x25519", alice, NINE),
        ("x25519", alice, bob_public),
    )
    assert [each.hex() for each in found] == [
        "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
        "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
        "422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079",
        "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a",
        "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742",
    ]


def test_chacha20_and_poly1305_give_the_vectors_of_rfc_8439():
    key, nonce = bytes(range(0x80, 0xA0)), "070000004041424344454647"
    block, sealed, wrapped = in_the_page(
        ("chacha20", bytes(range(32)), 1, "000000090000004a00000000", bytes(16)),
        ("encrypt", key, nonce, "50515253c0c1c2c3c4c5c6c7", SUNSCREEN),
        # Appendix A.3, vector 5: the sum must be reduced in full.
        ("poly1305", b"\2".ljust(32, b"\0"), b"\xff" * 16),
    )
    assert block.hex() == "10f1e7e4d13b5915500fdd1fa32071c4"
    assert sealed[:16].hex() == "d31a8d34648e60db7b86afbc53ef7ec2"
    assert sealed[-16:].hex() == "1ae10b594f09e26a7e902ecbd0600691"
    assert wrapped == b"\3".ljust(16, b"\0")


def test_it_agrees_with_cryptography_and_refuses_any_change():
    chance, calls, expected = random.Random(0), [], []
    for size in (*range(70), 127, 128, 129, 20_000):
        key, point, nonce, extra, text = map(chance.randbytes, (32, 32, 12, size % 40, size))
        sealed = ChaCha20Poly1305(key).encrypt(nonce, text, extra)
        changed = bytearray(sealed)
        changed[chance.randrange(len(changed))] ^= 1 << chance.randrange(8)
        shared = X25519PrivateKey.from_private_bytes(key).exchange(
            X25519PublicKey.from_public_bytes(point)
        )
        ones = b"\xff" * 16 * size
        for call, result in [
            (("x25519", key, point), shared),
            (("poly1305", key, ones), Poly1305.generate_tag(key, ones)),
            (("encrypt", key, nonce, extra, text), sealed),
            (("decrypt", key, nonce, extra, sealed), text),
            (("decrypt", key, nonce, extra, bytes(changed)), None),
            (("decrypt", key, nonce, extra + b"\0", sealed), None),
            (("decrypt", key, nonce, extra, sealed[:15]), None),
        ]:
            calls.append(call)
            expected.append(result)
    assert in_the_page(*calls) == expected


def test_its_handshake_is_that_of_another_implementation_of_noise():
    key, secret = X25519PrivateKey.generate(), bytes(range(32))
    public = key.public_key().public_bytes_raw()
    page, computer = NoiseConnection.from_name(PROTOCOL), NoiseConnection.from_name(PROTOCOL)
    page.set_as_initiator()
    page.set_keypair_from_public_bytes(Keypair.REMOTE_STATIC, public)
    page.set_keypair_from_private_bytes(Keypair.EPHEMERAL, secret)
    computer.set_as_responder()
    computer.set_keypair_from_private_bytes(Keypair.STATIC, key.private_bytes_raw())
    for each in (page, computer):
        each.start_handshake()
    computer.read_message(first := bytes(page.write_message()))
    page.read_message(answer := bytes(computer.write_message()))
    rest = (secret, answer, computer.encrypt(b"state"), b"hello")
    assert in_the_page(("talk", public, *rest), ("talk", NINE, *rest)) == [
        first + b"state" + page.encrypt(b"hello") + page.encrypt(b"hello"),
        None,
    ]
