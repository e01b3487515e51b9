// Encoding and entries: sections 2 and 3 of protocol.md.
import { sha256, toHex } from "./sha2.mjs";

export const LIMITS = { entries: 405000, entryBytes: 4096, entryCharacters: 65536, extDepth: 8 };
export const SIDES = ["host", "guest"];
export const other = (side) => (side === "host" ? "guest" : "host");
export const length = (text) => [...text].length;

/** A failed check of section 5.2. Its message is the cause. */
export class Damage extends Error {}
export function check(condition, cause) {
  if (!condition) throw new Damage(cause);
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
export const utf8 = (text) => new TextEncoder().encode(text);
export const tagged = (domain, value) => utf8(`torosnet.v1.${domain}\0${canonical(value)}`);
export const hash = (domain, value) => toHex(sha256(tagged(domain, value)));

/** Takes only values that have passed the schema, which bounds the recursion. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const member = (key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

export const oneOf = (...options) => (value) => options.includes(value);
export const integer = (min, max = Infinity) => (n) => Number.isSafeInteger(n) && n >= min && n <= max;
export const text = (value) => typeof value === "string" && !/\p{Surrogate}/u.test(value);
export const hex = (size) => (s) => text(s) && s.length === 2 * size && /^[0-9a-f]*$/.test(s);
const list = (max, item) => (a) => Array.isArray(a) && a.length <= max && a.every(item);
export const label = (value) => text(value) && integer(1, 40)(length(value));
export const exactly = (fields) => (value) =>
  isObject(value) && Object.keys(value).length === Object.keys(fields).length &&
  Object.entries(fields).every(([key, test]) => key in value && test(value[key]));

function isValue(value, depth) {
  if (typeof value === "string") return text(value);
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (typeof value === "boolean" || value === null) return true;
  const isMember = ([key, item]) => !/\P{ASCII}/u.test(key) && isValue(item, depth - 1);
  return depth > 0 && Object.entries(value).every(isMember);
}

export const bytes32 = hex(32);
export const count = integer(0);
const opening = exactly({ secret: text, salt: bytes32 });
const RULES = {
  digits: integer(3, 6), rounds: integer(1, 1000), turns: oneOf("alternate", "classic"),
  max_attempts: integer(1, 100), leading_zero: oneOf(true, false),
};
// An offer has these in `ext`, and names them in `requires`.
const REQUIRED_RULES = new Map(Object.entries({
  one_way: oneOf(true, false), repeats: oneOf(true, false), symbols: integer(4, 10),
  head_start: (pair) => Array.isArray(pair) && pair.length === 2 && SIDES.includes(pair[0]) && integer(1)(pair[1]),
}));
const USUAL_RULES = { repeats: false, symbols: 10, head_start: null, colours: false, hints: false, one_way: false };
const PLAYER = { nonce: bytes32, name: label, key: bytes32, team: list(2, label) };
const LINK = { match: bytes32, side: oneOf(...SIDES), prev: bytes32 };
const BODIES = new Map(Object.entries({
  offer: { ...PLAYER, v: oneOf(1), requires: list(Infinity, text), rules: exactly(RULES) },
  accept: { ...PLAYER, offer: bytes32 },
  commit: { ...LINK, round: count, commitment: bytes32 },
  guess: { ...LINK, round: count, attempt: count, guess: text },
  answer: { ...LINK, round: count, attempt: count, bulls: count, cows: count },
  give_up: { ...LINK, round: count },
  reveal: { ...LINK, round: count, opening },
  close: { ...LINK, reason: oneOf("resign", "leave"), opening: (o) => o === null || opening(o) },
}));

function isBody(body) {
  if (!isObject(body) || !BODIES.has(body.type)) return false;
  const { type, ext = {}, ...fields } = body;
  return isObject(ext) && isValue(ext, LIMITS.extDepth) && exactly(BODIES.get(type))(fields);
}

export const withoutUsual = (rules) =>
  Object.fromEntries(Object.entries(rules).filter(([name, value]) => value !== USUAL_RULES[name]));

/** An offer's five rules, with those of its house rules that differ from the usual game. */
export function rulesIn({ rules, requires, ext = {} }) {
  const required = Object.fromEntries(requires.map((name) => [name, ext[name]]));
  return withoutUsual({ ...rules, ...required, colours: ext.colours === true, hints: ext.hints === true });
}

function isGame(offer) {
  const { digits, rounds, max_attempts, repeats, symbols = 10, head_start, one_way } = rulesIn(offer);
  return (
    offer.requires.every((name) => REQUIRED_RULES.get(name)((offer.ext || {})[name])) &&
    (repeats || digits <= symbols) && (!head_start || head_start[1] < max_attempts) && (!one_way || rounds === 1)
  );
}

/** Whether these are rules as a hello or a party's log writes them: the five, and any others in use. */
export function isRules(value) {
  if (!isObject(value)) return false;
  const { colours = false, hints = false, repeats = false, symbols = 10, head_start = null, one_way = false, ...rules } = value;
  const requires = ["one_way", "repeats", "symbols", ...(head_start === null ? [] : ["head_start"])];
  const isFlag = oneOf(true, false);
  return exactly(RULES)(rules) && isFlag(colours) && isFlag(hints) && isGame({ rules, requires, ext: { one_way, repeats, symbols, head_start } });
}

export function checkForm(entry) {
  if (isObject(entry) && isObject(entry.body) && entry.body.type === "offer") {
    const { v, requires } = entry.body;
    check(!Number.isInteger(v) || v === 1, "unsupported");
    check(!Array.isArray(requires) || requires.every((name) => REQUIRED_RULES.has(name)), "unsupported");
  }
  check(exactly({ body: isBody, sig: hex(64) })(entry), "malformed");
  check(entry.body.type !== "offer" || isGame(entry.body), "malformed");
  check(utf8(canonical(entry)).length <= LIMITS.entryBytes, "too_large");
}
