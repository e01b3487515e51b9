// An encrypted websocket: the page's end of the handshake that `net/noise.py` describes.

const NOISE_PROTOCOL = new TextEncoder().encode("Noise_NK_25519_ChaChaPoly_SHA256");
const PIECE_BYTES = 65535 - 16;
const NOTHING = new Uint8Array(0);

const hashOf = (...parts) => sha256(joined(...parts));

// For keys of 32 bytes, by RFC 2104.
function hmac(key, message) {
  const padded = (mask) => joined(key, new Uint8Array(32)).map((byte) => byte ^ mask);
  return hashOf(padded(0x5c), hashOf(padded(0x36), message));
}

function twoKeys(chain, secret) {
  const extracted = hmac(chain, secret);
  const first = hmac(extracted, [1]);
  return [first, hmac(extracted, joined(first, [2]))];
}

// Numbers its messages, so that none can be repeated, left out or moved.
function cipherWith(key, work) {
  let count = ZERO;
  return (bytes, associated = NOTHING) => work(key, joined([0, 0, 0, 0], bytesOf(count++, 8)), associated, bytes);
}

// Gives the first message, and a function from the answer to the two ciphers, or to null.
function beginHandshake(theirKey) {
  const secret = crypto.getRandomValues(new Uint8Array(32));
  const ours = x25519(secret, BASE_POINT);
  const transcript = hashOf(hashOf(hashOf(NOISE_PROTOCOL), theirKey), ours);
  const [chain, key] = twoKeys(NOISE_PROTOCOL, x25519(secret, theirKey));
  const tag = cipherWith(key, encrypt)(NOTHING, transcript);
  function finish(answer) {
    const theirs = answer.slice(0, 32);
    const [lastChain, lastKey] = twoKeys(chain, x25519(secret, theirs));
    if (!cipherWith(lastKey, decrypt)(answer.slice(32), hashOf(hashOf(transcript, tag), theirs))) return null;
    const [sending, receiving] = twoKeys(lastChain, NOTHING);
    return { seal: cipherWith(sending, encrypt), unseal: cipherWith(receiving, decrypt) };
  }
  return [joined(ours, tag), finish];
}

let unusedHandshake = null;

// It carries text. `onClose` is told whether the other end answered, but was not our computer.
class EncryptedSocket {
  constructor(host, listeners) {
    Object.assign(this, { ciphers: null, pieces: [] }, listeners);
    const socket = (this.socket = new WebSocket(`ws://${host}/seat`));
    socket.binaryType = "arraybuffer";
    // The work is done while the socket opens, and is kept for the next if this one never does.
    const prepare = () => (unusedHandshake = unusedHandshake || beginHandshake(fromHex(COMPUTER.key)));
    later("handshake", 0, prepare);
    socket.onopen = () => {
      const [first, finish] = prepare();
      unusedHandshake = null;
      clearTimeout(timers.handshake);
      socket.send(first);
      socket.onmessage = ({ data }) => this.hearAnswer(finish(new Uint8Array(data)));
    };
    socket.onclose = () => this.onClose(false);
  }

  hearAnswer(ciphers) {
    if (!ciphers) return this.onClose(true);
    this.ciphers = ciphers;
    this.socket.onmessage = ({ data }) => this.hearPiece(ciphers.unseal(new Uint8Array(data)));
    this.onOpen();
  }

  hearPiece(piece) {
    if (!piece) return this.onClose(false);
    this.pieces.push(piece);
    if (piece.length < PIECE_BYTES) this.onMessage(new TextDecoder().decode(joined(...this.pieces.splice(0))));
  }

  send(text) {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    this.socket.send(this.ciphers.seal(new TextEncoder().encode(text)));
  }

  close() {
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
  }
}
