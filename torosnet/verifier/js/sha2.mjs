// SHA-256 and SHA-512, from FIPS 180-4. A page on plain HTTP has no WebCrypto.

export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) || [], (two) => parseInt(two, 16));

export function joined(...parts) {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

const PRIMES = [];
for (let n = 2; PRIMES.length < 80; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

/** The first 64 bits of the fraction of a root, as a high and a low half. */
function rootFraction(prime, degree) {
  const scaled = BigInt(prime) << BigInt(64 * degree);
  const [n, one] = [BigInt(degree), BigInt(1)];
  // Newton's method, from just above the root.
  let root = BigInt(Math.ceil(prime ** (1 / degree) * 2 ** 40) + 1) << BigInt(24);
  while (root ** n > scaled) root = ((n - one) * root + scaled / root ** (n - one)) / n;
  return [root >> BigInt(32), root].map((half) => Number(BigInt.asIntN(32, half)));
}

// SHA-512 keeps each word as two halves. SHA-256's constants are the high ones.
const highHalves = (halves) => halves.filter((_, i) => i % 2 === 0);
const START_512 = Int32Array.from(PRIMES.slice(0, 8).flatMap((prime) => rootFraction(prime, 2)));
const K_512 = Int32Array.from(PRIMES.flatMap((prime) => rootFraction(prime, 3)));
const [START_256, K_256] = [highHalves(START_512), highHalves(K_512)];

/** Pads the message, and has `compress` fold each block into the state. */
function digest(message, start, scheduleSize, compress) {
  const blockSize = 8 * start.length;
  const size = Math.ceil((message.length + 1 + blockSize / 8) / blockSize) * blockSize;
  const padded = joined(message, [0x80], new Uint8Array(size - message.length - 1));
  const view = new DataView(padded.buffer);
  view.setUint32(size - 8, message.length / 2 ** 29);
  view.setUint32(size - 4, message.length * 8);
  const [state, schedule] = [start.slice(), new Int32Array(scheduleSize)];
  for (let at = 0; at < size; at += blockSize) {
    for (let i = 0; i < blockSize / 4; i++) schedule[i] = view.getInt32(at + 4 * i);
    compress(state, schedule);
  }
  state.forEach((word, i) => view.setInt32(4 * i, word));
  return padded.slice(0, 4 * state.length);
}

const choice = (x, y, z) => (x & y) ^ (~x & z);
const majority = (x, y, z) => (x & y) ^ (x & z) ^ (y & z);
const rotate = (x, n) => (x >>> n) | (x << (32 - n));

function compress256(state, w) {
  for (let t = 16; t < 64; t++) {
    const s0 = rotate(w[t - 15], 7) ^ rotate(w[t - 15], 18) ^ (w[t - 15] >>> 3);
    const s1 = rotate(w[t - 2], 17) ^ rotate(w[t - 2], 19) ^ (w[t - 2] >>> 10);
    w[t] = s1 + w[t - 7] + s0 + w[t - 16];
  }
  const v = state.slice();
  for (let t = 0; t < 64; t++) {
    const s0 = rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22);
    const s1 = rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25);
    const t1 = v[7] + s1 + choice(v[4], v[5], v[6]) + K_256[t] + w[t];
    const t2 = s0 + majority(v[0], v[1], v[2]);
    for (let i = 7; i > 0; i--) v[i] = v[i - 1];
    v[4] += t1;
    v[0] = t1 + t2;
  }
  v.forEach((word, i) => (state[i] += word));
}

/** The half at `i` of a 64-bit word that is rotated right. The word's other half is at `i ^ 1`. */
const rotateHalf = (words, i, n) =>
  n < 32 ? (words[i] >>> n) | (words[i ^ 1] << (32 - n)) : rotateHalf(words, i ^ 1, n - 32);
const shiftHalf = (words, i, n) => (i % 2 ? rotateHalf(words, i, n) : words[i] >>> n);
const bigSigma = (words, i, a, b, c) =>
  (rotateHalf(words, i, a) ^ rotateHalf(words, i, b) ^ rotateHalf(words, i, c)) >>> 0;
const smallSigma = (words, i, a, b, c) =>
  (rotateHalf(words, i, a) ^ rotateHalf(words, i, b) ^ shiftHalf(words, i, c)) >>> 0;

/** Stores a word, given the sums of its terms' halves. The low sum is of unsigned halves. */
function store(words, i, high, low) {
  words[i] = high + Math.floor(low / 2 ** 32);
  words[i + 1] = low;
}

function compress512(state, w) {
  const expanded = (i) =>
    smallSigma(w, i - 4, 19, 61, 6) + (w[i - 14] >>> 0) +
    smallSigma(w, i - 30, 1, 8, 7) + (w[i - 32] >>> 0);
  for (let i = 32; i < 160; i += 2) store(w, i, expanded(i), expanded(i + 1));
  const v = state.slice();
  const t1 = (i, half) =>
    (v[14 + half] >>> 0) + bigSigma(v, 8 + half, 14, 18, 41) + (K_512[i + half] >>> 0) +
    (choice(v[8 + half], v[10 + half], v[12 + half]) >>> 0) + (w[i + half] >>> 0);
  const t2 = (half) =>
    bigSigma(v, half, 28, 34, 39) + (majority(v[half], v[2 + half], v[4 + half]) >>> 0);
  for (let i = 0; i < 160; i += 2) {
    const [high, low] = [t1(i, 0), t1(i, 1)];
    const [firstHigh, firstLow] = [high + t2(0), low + t2(1)];
    for (let j = 15; j > 1; j--) v[j] = v[j - 2];
    store(v, 8, v[8] + high, (v[9] >>> 0) + low);
    store(v, 0, firstHigh, firstLow);
  }
  for (let i = 0; i < 16; i += 2) {
    store(state, i, state[i] + v[i], (state[i + 1] >>> 0) + (v[i + 1] >>> 0));
  }
}

export const sha256 = (bytes) => digest(bytes, START_256, 64, compress256);
export const sha512 = (bytes) => digest(bytes, START_512, 160, compress512);
