"""A page's encrypted link, without a browser. Its Noise is a library's, and none of our own."""

import asyncio
import json
import re
from collections import deque
from contextlib import closing, suppress

from noise.connection import Keypair, NoiseConnection
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from torosnet.net.noise import PIECE_BYTES, PROTOCOL


async def get(place, path, *headers):
    """The whole response, as text. `place` is an address with its port."""
    host, _, port = place.rpartition(":")
    reader, writer = await asyncio.open_connection(host.strip("[]"), port)
    with closing(writer):
        lines = (f"GET {path} HTTP/1.1", *(headers or [f"Host: {place}"]), "", "")
        writer.write("\r\n".join(lines).encode())
        return (await reader.read()).decode()


async def key_at(place):
    if not (found := re.search(r'"key":"(\w{64})"', await get(place, "/"))):
        raise ConnectionError("no script")
    return bytes.fromhex(found[1])


def patched(value, patch):
    if isinstance(patch, list):
        return patch[0]
    if not isinstance(patch, dict):
        return patch
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key not in patch}
        return kept | {key: patched(value.get(key), p) for key, p in patch.items() if p != []}
    items = patched({str(i): each for i, each in enumerate(value)}, patch)
    return [items[str(i)] for i in range(items.get("length", len(items)))]


class PageLink:
    """`recv` gives whole states. Until it `is_frozen`, it answers heartbeats as it reads them."""

    def __init__(self, socket, noise):
        self.socket, self._noise, self._state = socket, noise, None
        self.is_frozen, self.bytes = False, 0
        self._pieces = deque()

    @classmethod
    async def open(cls, place, key=None, **how):
        noise = NoiseConnection.from_name(PROTOCOL)
        noise.set_as_initiator()
        noise.set_keypair_from_public_bytes(Keypair.REMOTE_STATIC, key or await key_at(place))
        noise.start_handshake()
        how = {"origin": f"http://{place}", "proxy": None} | how
        socket = await connect(f"ws://{place}/seat", **how)
        await socket.send(bytes(noise.write_message()))
        if len(answer := await socket.recv()) != 48:
            await socket.close()
            raise ConnectionError("another key")
        noise.read_message(answer)
        return cls(socket, noise)

    async def __aiter__(self):
        with suppress(ConnectionClosed):
            while True:
                yield await self.recv()

    async def send(self, message):
        message = json.dumps(message) if isinstance(message, dict) else message
        sealed = self._noise.encrypt(message.encode() if isinstance(message, str) else message)
        self.bytes += len(sealed)
        await self.socket.send(sealed)

    async def recv_bytes(self):
        while not self._pieces or len(self._pieces[-1]) == PIECE_BYTES:
            self.bytes += len(sealed := await self.socket.recv())
            self._pieces.append(self._noise.decrypt(sealed))
        whole, self._pieces = b"".join(self._pieces), deque()
        return whole

    async def recv(self):
        while not (message := json.loads(await self.recv_bytes())):
            if not self.is_frozen:
                await self.send({})
        if isinstance(message, list):
            message = self._state = patched(self._state, message[0])
        return message

    async def close(self):
        await self.socket.close()
