// X25519, from RFC 7748, and ChaCha20-Poly1305, from RFC 8439. Plain HTTP has no WebCrypto.
// BigInt does not run in constant time, but each key here serves one connection and no other.

// Chromium 76 has BigInt, but the check of our syntax knows no literals for it.
const [ZERO, ONE, TWO] = [0, 1, 2].map(BigInt);
const twoToThe = (exponent) => ONE << BigInt(exponent);
const numberIn = (bytes) => BigInt(`0x${toHex(bytes.slice().reverse())}`);
const bytesOf = (number, count) =>
  fromHex(BigInt.asUintN(8 * count, number).toString(16).padStart(2 * count, "0")).reverse();

const CURVE_PRIME = twoToThe(255) - BigInt(19);
const CURVE_A24 = BigInt(121665);
const BASE_POINT = bytesOf(BigInt(9), 32);

// Values may be negative until the end.
const times = (a, b) => (a * b) % CURVE_PRIME;

function doubled({ x, z }) {
  const aa = times(x + z, x + z);
  const bb = times(x - z, x - z);
  return { x: times(aa, bb), z: times(aa - bb, aa + CURVE_A24 * (aa - bb)) };
}

// The sum of two points, given the x of their difference.
function added(one, other, difference) {
  const da = times(other.x - other.z, one.x + one.z);
  const cb = times(other.x + other.z, one.x - one.z);
  return { x: times(da + cb, da + cb), z: times(difference * (da - cb), da - cb) };
}

function x25519(scalarBytes, pointBytes) {
  const scalar = (BigInt.asUintN(254, numberIn(scalarBytes)) & -BigInt(8)) | twoToThe(254);
  const x1 = BigInt.asUintN(255, numberIn(pointBytes));
  let [low, high] = [{ x: ONE, z: ZERO }, { x: x1, z: ONE }];
  for (const bit of scalar.toString(2)) {
    // The bit chooses which of the two points is doubled. The other becomes their sum.
    const sum = added(low, high, x1);
    low = bit === "1" ? sum : doubled(low);
    high = bit === "1" ? doubled(high) : sum;
  }
  let inverse = ONE;
  for (const bit of (CURVE_PRIME - TWO).toString(2)) {
    inverse = times(inverse, bit === "1" ? inverse * low.z : inverse);
  }
  return bytesOf((times(low.x, inverse) + CURVE_PRIME) % CURVE_PRIME, 32);
}

const rotateLeft = (word, bits) => (word << bits) | (word >>> (32 - bits));

function quarterRound(x, a, b, c, d) {
  x[d] = rotateLeft(x[d] ^ (x[a] += x[b]), 16);
  x[b] = rotateLeft(x[b] ^ (x[c] += x[d]), 12);
  x[d] = rotateLeft(x[d] ^ (x[a] += x[b]), 8);
  x[b] = rotateLeft(x[b] ^ (x[c] += x[d]), 7);
}

const CHACHA_CONSTANT = new TextEncoder().encode("expand 32-byte k");

function chacha20(key, counter, nonce, bytes) {
  const start = new DataView(joined(CHACHA_CONSTANT, key, [counter, 0, 0, 0], nonce).buffer);
  const state = Int32Array.from(range(16), (i) => start.getInt32(4 * i, true));
  const [x, result] = [new Int32Array(16), new Uint8Array(bytes.length)];
  for (let at = 0; at < bytes.length; at += 64, state[12]++) {
    x.set(state);
    for (let round = 0; round < 10; round++) {
      for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + i, 8 + i, 12 + i);
      for (let i = 0; i < 4; i++) quarterRound(x, i, 4 + ((i + 1) % 4), 8 + ((i + 2) % 4), 12 + ((i + 3) % 4));
    }
    for (let i = 0; i < 64 && at + i < bytes.length; i++) {
      result[at + i] = bytes[at + i] ^ ((x[i >> 2] + state[i >> 2]) >> (8 * (i % 4)));
    }
  }
  return result;
}

const POLY_PRIME = twoToThe(130) - BigInt(5);
const POLY_CLAMP = BigInt("0x0ffffffc0ffffffc0ffffffc0fffffff");
const WORD_BITS = BigInt(32);

// The message's length must be a multiple of 16, as it always is in `tagFor`.
function poly1305(key, message) {
  const [r, view] = [numberIn(key.slice(0, 16)) & POLY_CLAMP, new DataView(message.buffer)];
  let sum = ZERO;
  for (let at = 0; at < message.length; at += 16) {
    let block = ONE;
    for (let i = 12; i >= 0; i -= 4) block = (block << WORD_BITS) | BigInt(view.getUint32(at + i, true));
    sum = ((sum + block) * r) % POLY_PRIME;
  }
  return bytesOf(sum + numberIn(key.slice(16)), 16);
}

function tagFor(key, nonce, associated, ciphertext) {
  const parts = [associated, ciphertext];
  const padded = parts.map((part) => joined(part, new Uint8Array(-part.length & 15)));
  const lengths = parts.map((part) => bytesOf(BigInt(part.length), 8));
  return poly1305(chacha20(key, 0, nonce, new Uint8Array(32)), joined(...padded, ...lengths));
}

function encrypt(key, nonce, associated, plaintext) {
  const ciphertext = chacha20(key, 1, nonce, plaintext);
  return joined(ciphertext, tagFor(key, nonce, associated, ciphertext));
}

// Null if the message is not authentic.
function decrypt(key, nonce, associated, message) {
  if (message.length < 16) return null;
  const [ciphertext, tag] = [message.subarray(0, -16), message.subarray(-16)];
  const expected = tagFor(key, nonce, associated, ciphertext);
  const difference = expected.reduce((bits, byte, i) => bits | (byte ^ tag[i]), 0);
  return difference ? null : chacha20(key, 1, nonce, ciphertext);
}
