// Checks Ed25519 signatures, by RFC 8032 and as section 2 of protocol.md requires.
// It handles no secret, so it need not run in constant time. It cannot sign.
import { fromHex, joined, sha512, toHex } from "./sha2.mjs";

// Chromium 76 has BigInt, but the check of our syntax knows no literals for it.
const [ZERO, ONE, TWO] = [0, 1, 2].map(BigInt);
const SIGN_BIT = TWO ** BigInt(255);
const P = SIGN_BIT - BigInt(19);
const L = TWO ** BigInt(252) + BigInt("27742317777372353535851937790883648493");
const ORDER_EIGHT = BigInt("0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826");
const KEYS_KEPT = 100;

const littleEndian = (bytes) => BigInt(`0x${toHex(bytes.slice().reverse())}`);
const reduced = (n) => ((n % P) + P) % P;
const inverse = (n) => power(n, P - TWO);

function power(base, exponent) {
  let result = ONE;
  for (const bit of exponent.toString(2)) {
    result = (bit === "1" ? result * result * base : result * result) % P;
  }
  return result;
}

const D = reduced(BigInt(-121665) * inverse(BigInt(121666)));
const ROOT_OF_MINUS_ONE = power(TWO, (P - ONE) / BigInt(4));
// A point has extended coordinates, which may be negative until it is encoded.
const NEUTRAL = { x: ZERO, y: ONE, z: ONE, t: ZERO };

/** Section 5.1.4. The formula also doubles. */
function add(p, q) {
  const a = ((p.y - p.x) * (q.y - q.x)) % P;
  const b = ((p.y + p.x) * (q.y + q.x)) % P;
  const c = (TWO * p.t * q.t * D) % P;
  const d = (TWO * p.z * q.z) % P;
  const [e, f, g, h] = [b - a, d - c, d + c, b + a];
  return { x: (e * f) % P, y: (g * h) % P, z: (f * g) % P, t: (e * h) % P };
}

/** Section 5.1.3. Null if the number encodes no point. */
function decodePoint(encoded) {
  const [y, sign] = [encoded % SIGN_BIT, encoded / SIGN_BIT];
  const square = reduced((y * y - ONE) * inverse(D * y * y + ONE));
  const root = power(square, (P + BigInt(3)) / BigInt(8));
  let x = [root, (root * ROOT_OF_MINUS_ONE) % P].find((each) => (each * each) % P === square);
  if (x === undefined) return null;
  if (x % TWO !== sign) x = P - x;
  return { x, y, z: ONE, t: (x * y) % P };
}

function encodePoint({ x, y, z }) {
  const scale = inverse(z);
  return reduced(y * scale) + (reduced(x * scale) % TWO) * SIGN_BIT;
}

/** Multiplies a point by a table of digit × 16^place × point, so that no doubling is needed. */
function multiplier(point) {
  const table = [];
  for (let unit = point; table.length < 64; ) {
    const row = [NEUTRAL];
    while (row.length <= 16) row.push(add(row[row.length - 1], unit));
    unit = row.pop();
    table.unshift(row);
  }
  return (scalar) =>
    [...scalar.toString(16).padStart(64, "0")]
      .map((digit, place) => table[place][parseInt(digit, 16)])
      .reduce(add);
}

const timesBase = multiplier(decodePoint(reduced(BigInt(4) * inverse(BigInt(5)))));
const checkers = new Map();

/** Whether the key is of small order, or not canonical. */
export function isWeakKey(hex) {
  const y = littleEndian(fromHex(hex)) % SIGN_BIT;
  return y >= P || [ZERO, ONE, P - ONE, ORDER_EIGHT, P - ORDER_EIGHT].includes(y);
}

/** For a key that is not weak: a function that says whether a signature of a message is its. */
export function checkerFor(hex) {
  if (checkers.size > KEYS_KEPT) checkers.clear();
  if (!checkers.has(hex)) checkers.set(hex, newChecker(fromHex(hex)));
  return checkers.get(hex);
}

function newChecker(key) {
  const point = decodePoint(littleEndian(key));
  if (!point) return () => false;
  const timesMinusKey = multiplier({ ...point, x: -point.x, t: -point.t });
  return (message, signature) => {
    const [r, s] = [signature.slice(0, 32), littleEndian(signature.slice(32))];
    const k = littleEndian(sha512(joined(r, key, message))) % L;
    return s < L && encodePoint(add(timesBase(s), timesMinusKey(k))) === littleEndian(r);
  };
}
