"""The floors: the least that a program could do for each job, with the same libraries.

Each runs as a process of its own, and imports only what it needs.
"""

import sys


def signatures(*records):
    """Check every signature, and nothing else. Prints the seconds that the checks alone took."""
    import json
    import time
    from pathlib import Path

    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    checks = []
    for record in records:
        keys = {}
        for line in Path(record).read_bytes().splitlines():
            entry = json.loads(line)
            body = entry["body"]
            side = body.get("side", "host" if body["type"] == "offer" else "guest")
            if "key" in body:
                keys[side] = Ed25519PublicKey.from_public_bytes(bytes.fromhex(body["key"]))
            signed = b"torosnet.v1.entry\0" + line[len('{"body":') : line.rindex(b',"sig":')]
            checks.append((keys[side].verify, bytes.fromhex(entry["sig"]), signed))
    start = time.perf_counter()
    for verify, signature, signed in checks:
        verify(signature, signed)
    print(time.perf_counter() - start)


def _client_context():
    import ssl

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context


async def look_up_and_connect():
    import asyncio

    from websockets.asyncio.client import connect
    from zeroconf import DNSQuestionType
    from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

    service, found = "_torosnet._tcp.local.", asyncio.Queue()
    zeroconf = AsyncZeroconf(["127.0.0.1"])
    AsyncServiceBrowser(
        zeroconf.zeroconf,
        service,
        handlers=[lambda name, **_: found.put_nowait(name)],
        question_type=DNSQuestionType.QM,
    )
    info = await zeroconf.async_get_service_info(service, await found.get())
    address = f"wss://127.0.0.1:{info.port}"
    async with connect(address, ssl=_client_context(), subprotocols=["torosnet.v1"], proxy=None):
        print("connected", flush=True)


async def exchange(folder, attempts, port=None):
    """Two of these sign, check, save and send as much as two peers do, with no game between."""
    import asyncio
    import sqlite3
    import time

    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from websockets.asyncio.client import connect
    from websockets.asyncio.server import serve

    key = Ed25519PrivateKey.from_private_bytes(bytes(32))
    public, body = key.public_key(), b"x" * 230
    database = sqlite3.connect(f"{folder}/{port}.sqlite")
    database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE t (x)")

    def save(*lines):
        with database:
            database.executemany("INSERT INTO t VALUES (?)", [[line] for line in lines])

    async def play(link, guesses):
        for _ in range(int(attempts)):
            if guesses:
                save(ours := key.sign(body) + body)
                await link.send(ours)
            theirs = await link.recv()
            public.verify(theirs[:64], theirs[64:])
            if guesses:
                save(theirs)
            else:
                save(theirs, ours := key.sign(body) + body)
                await link.send(ours)
            guesses = not guesses

    if port:
        async with connect(
            f"wss://127.0.0.1:{port}", ssl=_client_context(), proxy=None, compression=None
        ) as link:
            start = time.perf_counter()
            await play(link, guesses=True)
            print(time.perf_counter() - start)
    else:
        from torosnet.net.handshake import server_context

        async with serve(
            lambda link: play(link, False), "127.0.0.1", 0, ssl=server_context()[0]
        ) as server:
            print(server.sockets[0].getsockname()[1], flush=True)
            await asyncio.sleep(300)


if __name__ == "__main__":
    if work := globals()[sys.argv[1]](*sys.argv[2:]):
        import asyncio

        asyncio.run(work)
