// A verifier of torosnet records that follows protocol.md, sections 1 to 5. Needs Node 18+.
//     node examples/verify.mjs FILE...
// It judges each file by itself, prints one JSON object a line, and exits with the code of the
// gravest verdict, or with 2 if the call is wrong or a file cannot be read.
import { createHash, createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";

const EXIT_CODES = { cheated: 1, invalid: 4, unfinished: 3, verified: 0 }; // gravest first
const EXIT_ERROR = 2;
const LIMITS = { entries: 405_000, entryBytes: 4096, entryCharacters: 65_536, extDepth: 8 };
const SIDES = ["host", "guest"];
const other = (side) => (side === "host" ? "guest" : "host");
const perSide = (value) => ({ host: value, guest: value });
const length = (text) => [...text].length;

/** A failed check of section 5.2. Its message is the cause. */
class Damage extends Error {}
function check(condition, cause) {
  if (!condition) throw new Damage(cause);
}

// Encoding (section 2)
const P = 2n ** 255n - 19n;
const E = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const tagged = (domain, value) => Buffer.from(`torosnet.v1.${domain}\0${canonical(value)}`);
const hash = (domain, value) => createHash("sha256").update(tagged(domain, value)).digest("hex");

/** Takes only values that have passed the schema, which bounds the recursion. */
function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const member = (key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

function publicKey(hex) {
  const y = BigInt(`0x${Buffer.from(hex, "hex").reverse().toString("hex")}`) % 2n ** 255n;
  check(y < P && ![0n, 1n, P - 1n, E, P - E].includes(y), "weak_key");
  const x = Buffer.from(hex, "hex").toString("base64url");
  return createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
}

// Entries (section 3)
const oneOf = (...options) => (value) => options.includes(value);
const integer = (min, max = Infinity) => (n) => Number.isSafeInteger(n) && n >= min && n <= max;
const text = (value) => typeof value === "string" && !/\p{Surrogate}/u.test(value);
const hex = (size) => (s) => text(s) && s.length === 2 * size && /^[0-9a-f]*$/.test(s);
const list = (max, item) => (a) => Array.isArray(a) && a.length <= max && a.every(item);
const name = (value) => text(value) && integer(1, 40)(length(value));
const exactly = (fields) => (value) =>
  isObject(value) && Object.keys(value).length === Object.keys(fields).length &&
  Object.entries(fields).every(([key, test]) => Object.hasOwn(value, key) && test(value[key]));

function isValue(value, depth) {
  if (typeof value === "string") return text(value);
  if (typeof value === "number") return Number.isSafeInteger(value);
  if (typeof value === "boolean" || value === null) return true;
  const isMember = ([key, item]) => !/\P{ASCII}/u.test(key) && isValue(item, depth - 1);
  return depth > 0 && Object.entries(value).every(isMember);
}

const [bytes32, count] = [hex(32), integer(0)];
const opening = exactly({ secret: text, salt: bytes32 });
const RULES = {
  digits: integer(3, 6), rounds: integer(1, 1000), turns: oneOf("alternate", "classic"),
  max_attempts: integer(1, 100), leading_zero: oneOf(true, false),
};
const PLAYER = { nonce: bytes32, name, key: bytes32, team: list(2, name) };
const LINK = { match: bytes32, side: oneOf(...SIDES), prev: bytes32 };
const BODIES = new Map(Object.entries({
  offer: { ...PLAYER, v: oneOf(1), requires: list(0, text), rules: exactly(RULES) },
  accept: { ...PLAYER, offer: bytes32 },
  commit: { ...LINK, round: count, commitment: bytes32 },
  guess: { ...LINK, round: count, attempt: count, guess: text },
  answer: { ...LINK, round: count, attempt: count, bulls: count, cows: count },
  give_up: { ...LINK, round: count },
  reveal: { ...LINK, round: count, opening },
  close: { ...LINK, reason: oneOf("resign", "leave"), opening: (o) => o === null || opening(o) },
}));

function isBody(body) {
  if (!BODIES.has(body?.type)) return false;
  const { type, ext = {}, ...fields } = body;
  return isObject(ext) && isValue(ext, LIMITS.extDepth) && exactly(BODIES.get(type))(fields);
}

function checkForm(entry) {
  if (entry?.body?.type === "offer") {
    const { v, requires } = entry.body;
    check(!Number.isInteger(v) || v === 1, "unsupported");
    check(!Array.isArray(requires) || requires.length === 0, "unsupported");
  }
  check(exactly({ body: isBody, sig: hex(64) })(entry), "malformed");
  check(Buffer.byteLength(canonical(entry)) <= LIMITS.entryBytes, "too_large");
}

// The game (section 1), positions and legal moves (section 4.1)
const opener = (round) => (round % 2 === 1 ? "guest" : "host");
const isNumber = (rules, number) =>
  new RegExp(`^[0-9]{${rules.digits}}$`).test(number) && new Set(number).size === rules.digits &&
  (rules.leading_zero || number[0] !== "0");

function* numbers(rules, prefix = "") {
  if (prefix.length === rules.digits) yield prefix;
  else for (const digit of prefix || rules.leading_zero ? "0123456789" : "123456789") {
    if (!prefix.includes(digit)) yield* numbers(rules, prefix + digit);
  }
}

function trueAnswer(secret, guess) {
  const shared = [...guess].filter((digit) => secret.includes(digit));
  const bulls = shared.filter((digit) => secret.indexOf(digit) === guess.indexOf(digit)).length;
  return `${bulls}T${shared.length - bulls}V`;
}

/** A position. `lead` is the host's over earlier rounds; `costs` are null until a side finishes. */
const startOfRound = (round, lead) => ({
  round, lead, turn: opener(round), due: "commit",
  open: perSide(null), attempts: perSide(0), costs: perSide(null),
});
const roundLead = ({ host, guest }) => Number(host < guest) - Number(guest < host);

function advance(rules, position, { type, side, commitment, bulls }) {
  const { round, lead, open, attempts, costs } = position;
  const first = opener(round);
  const next = { ...position, turn: other(side) };
  if (type === "guess") return { ...next, due: "answer" };
  if (type === "commit") {
    const due = side === first ? "commit" : "guess";
    return { ...next, due, open: { ...open, [side]: commitment } };
  }
  if (type === "reveal") {
    if (side === first) return { ...next, open: { ...open, [side]: null } };
    if (round < rules.rounds) return startOfRound(round + 1, lead + roundLead(costs));
    return { ...next, turn: null, due: null, open: perSide(null) };
  }
  const guesser = type === "answer" ? other(side) : side;
  const made = attempts[guesser] + Number(type === "answer");
  const stopped = type === "give_up" || made === rules.max_attempts;
  next.attempts = { ...attempts, [guesser]: made };
  next.costs = { ...costs, [guesser]: bulls === rules.digits ? made : stopped ? Infinity : null };
  const preferred = rules.turns === "classic" ? guesser : other(guesser);
  const turn = [preferred, other(preferred)].find((each) => next.costs[each] === null);
  return { ...next, turn: turn ?? first, due: turn ? "guess" : "reveal" };
}

function openingFoul(rules, { round, open }, { match, side, opening }) {
  if (hash("commitment", { match, round, side, ...opening }) !== open[side]) return "false_reveal";
  return isNumber(rules, opening.secret) ? null : "illegal_secret";
}

function moveFoul(rules, position, move) {
  const { round, turn, due, open, attempts } = position;
  const { type, side, attempt, guess, bulls, cows } = move;
  const legal =
    side === turn && (type === "give_up" ? "guess" : type) === due && move.round === round &&
    (type !== "guess" || (attempt === attempts[side] + 1 && isNumber(rules, guess))) &&
    (type !== "answer" || (attempt === attempts[other(side)] + 1 && bulls + cows <= rules.digits));
  if (!legal) return "illegal_move";
  if (type === "commit" && move.commitment === open[other(side)]) return "copied_commitment";
  return type === "reveal" ? openingFoul(rules, position, move) : null;
}

/** The entries of one match by their parents, each judged as it arrives. */
class Tree {
  nodes = new Map(); // by hash, in order of arrival
  keys = {};
  offer = null;
  accept = null;

  add(entry) {
    check(this.nodes.size < LIMITS.entries, "too_large");
    checkForm(entry);
    const { body } = entry;
    const id = hash("entry", body);
    check(!this.nodes.has(id), "repeated");
    const parent = this.#parentOf(body);
    const side = body.side ?? (body.type === "offer" ? "host" : "guest");
    this.keys[side] ??= publicKey(body.key);
    const signature = Buffer.from(entry.sig, "hex");
    check(verify(null, tagged("entry", body), this.keys[side], signature), "bad_signature");
    const place = (parent?.place ?? 0) + 1;
    const node = { id, body, side, parent, place, children: [], ...this.#rule(body, parent) };
    parent?.children.push(node);
    this.nodes.set(id, node);
    if (body.type === "offer") this.offer = node;
    if (body.type === "accept") this.accept = node;
  }

  #parentOf(body) {
    if (body.type === "offer") {
      check(!this.offer, "other_match");
      return null;
    }
    check(this.offer, "out_of_place");
    if (body.type === "accept") {
      check(!this.accept && body.offer === this.offer.id, "other_match");
      return this.offer;
    }
    check(this.accept, "out_of_place");
    check(body.match === this.accept.id, "other_match");
    const parent = this.nodes.get(body.prev);
    check(parent && parent !== this.offer && parent.body.type !== "close", "out_of_place");
    return parent;
  }

  #rule(body, parent) {
    if (!body.prev) return { legal: true, foul: null, position: startOfRound(1, 0) };
    const { rules } = this.offer.body;
    const { position } = parent;
    if (body.type === "close") {
      return { legal: false, foul: body.opening && openingFoul(rules, position, body), position };
    }
    const foul = parent.legal ? moveFoul(rules, position, body) : null;
    const legal = parent.legal && !foul;
    return { legal, foul, position: legal ? advance(rules, position, body) : position };
  }
}

// The chain (section 4.2)
function* lineage(node) {
  for (; node; node = node.parent) yield node;
}

function followChain(accept, nodes) {
  const leadsTo = { host: new Set(), guest: new Set() }; // a side's entries and their ancestors
  for (const node of nodes) {
    const marked = leadsTo[node.side];
    for (let above = node; above && !marked.has(above); above = above.parent) marked.add(above);
  }
  for (const chain = [accept]; ; ) {
    const moves = chain.at(-1).children.filter((child) => child.legal);
    const builtOn = moves.filter((move) => leadsTo[other(move.side)].has(move));
    if (moves.length === 0 || builtOn.length > 1) return { chain, split: builtOn.length > 1 };
    chain.push(builtOn[0] ?? moves[0]);
  }
}

/** For each commitment on the chain: its side, its secret if opened, and the answers for it. */
function keptSecrets(chain, closes) {
  const kept = new Map();
  const label = ({ side, parent }, commitment = parent.position.open[side]) =>
    `${side} ${parent.position.round} ${commitment}`;
  for (const node of chain) {
    const { type, side, commitment } = node.body;
    if (type === "commit") kept.set(label(node, commitment), { side, secret: null, answers: [] });
    if (type === "answer") kept.get(label(node)).answers.push(node);
  }
  for (const node of [...chain, ...closes].filter(({ body, foul }) => body.opening && !foul)) {
    if (kept.has(label(node))) kept.get(label(node)).secret = node.body.opening.secret;
  }
  return [...kept.values()];
}

function isBeaten(rules, { round, lead, attempts, costs }, side) {
  const rival = other(side);
  const atBest = { [side]: costs[side] ?? attempts[side] + 1, [rival]: costs[rival] ?? Infinity };
  return (side === "host" ? 1 : -1) * (lead + roundLead(atBest)) + rules.rounds - round < 0;
}

// Proofs and conflicts (section 4.3)
function proofAt({ place, side, body, parent }, kind, details) {
  const { round, attempts } = parent.position;
  const guesser = { guess: side, answer: other(side) }[body.type];
  const attempt = guesser && attempts[guesser] + 1;
  return { place, side, shown: { kind, round, attempt, ...details } };
}

function firstLie(rules, { secret, answers }) {
  let candidates = secret === null ? [...numbers(rules)] : [secret];
  for (const node of answers) {
    const { guess } = node.parent.body;
    const given = `${node.body.bulls}T${node.body.cows}V`;
    candidates = candidates.filter((candidate) => trueAnswer(candidate, guess) === given);
    if (candidates.length > 0) continue;
    if (secret === null) return proofAt(node, "impossible_answer", { given });
    return proofAt(node, "false_answer", { given, true: trueAnswer(secret, guess) });
  }
  return null;
}

function inConflict(side, nodes, hasLastReveal) {
  const own = nodes.filter((node) => node.side === side);
  if (new Set(own.map((node) => node.parent)).size < own.length) return true;
  const close = own.find((node) => node.body.type === "close");
  if (!close) return false;
  const covered = new Set(lineage(close));
  return hasLastReveal || own.some((node) => !covered.has(node));
}

// The verdict (section 4.4)
function judge(tree, damaged) {
  const verdict = damaged ? "invalid" : "unfinished";
  const result = { verdict, winner: null, cheater: null, owes: {}, conflicts: [], proof: null };
  if (!tree.accept) return { ...result, owes: damaged ? {} : { guest: "accept" } };
  const { rules } = tree.offer.body;
  const nodes = [...tree.nodes.values()];
  const { chain, split } = followChain(tree.accept, nodes);
  const { position } = chain.at(-1);
  const closes = nodes.filter((node) => node.body.type === "close");
  const secrets = keptSecrets(chain, closes);
  const fouls = nodes.filter((node) => node.foul).map((node) => proofAt(node, node.foul));
  const proofs = [...fouls, ...secrets.map((kept) => firstLie(rules, kept)).filter(Boolean)];
  proofs.sort((a, b) => a.place - b.place || SIDES.indexOf(a.side) - SIDES.indexOf(b.side));

  const among = (items) => (side) => items.some((item) => item.side === side);
  const lastRound = chain.filter(({ body }) => body.round === rules.rounds);
  const hasLastReveal = among(lastRound.filter(({ body }) => body.type === "reveal"));
  const revealed = (side) => secrets.every((kept) => kept.side !== side || kept.secret !== null);
  const finished = (side) => position.costs[side] !== null;
  const ended = (side) => among(closes)(side) || hasLastReveal(side);
  const resigned = SIDES.filter(among(closes.filter(({ body }) => body.reason === "resign")));
  const beaten = SIDES.filter((side) => isBeaten(rules, position, side));
  const playedOut = position.round === rules.rounds && SIDES.every(finished);
  const settled = (playedOut || resigned.length > 0) && SIDES.every(revealed) && SIDES.every(ended);

  function debt(side) {
    const due = position.turn === side ? position.due : null;
    if (due && due !== "reveal" && resigned.length === 0) return due;
    if (!revealed(side) && (closes.length > 0 || due === "reveal")) return "reveal";
    return resigned.length > 0 && !ended(side) ? "close" : undefined;
  }

  const [first] = proofs;
  if (first) Object.assign(result, { verdict: "cheated", cheater: first.side, proof: first.shown });
  else if (!damaged && settled && !split) result.verdict = "verified";
  const losers = [SIDES.filter(among(proofs)), resigned, beaten].find((sides) => sides.length > 0);
  const winner = losers?.length === 1 && other(losers[0]);
  if (winner && revealed(winner) && !split && result.verdict !== "invalid") result.winner = winner;
  if (result.verdict === "unfinished" && !split) {
    result.owes = { host: debt("host"), guest: debt("guest") };
  }
  result.conflicts = SIDES.filter((side) => inConflict(side, nodes, hasLastReveal(side)));
  return result;
}

// Reading (section 5.2)
function decodeUtf32(bytes, littleEndian) {
  const characters = Array.from({ length: Math.ceil(bytes.length / 4) }, (_, index) => {
    if (4 * index + 4 > bytes.length) return "\ufffd";
    const point = littleEndian ? bytes.readUInt32LE(4 * index) : bytes.readUInt32BE(4 * index);
    const decodes = point < 0xd800 || (point > 0xdfff && point <= 0x10ffff);
    return decodes ? String.fromCodePoint(point) : "\ufffd";
  });
  return characters.join("").replace(/^\ufeff/, "");
}

function decode(bytes) {
  const start = bytes.toString("hex", 0, 4);
  if (/^(0000feff|000000..)/.test(start)) return decodeUtf32(bytes, false);
  if (/^(fffe0000|..000000)/.test(start)) return decodeUtf32(bytes, true);
  if (/^(feff|00..00..)/.test(start)) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder(/^(fffe|..00..00)/.test(start) ? "utf-16le" : "utf-8").decode(bytes);
}

const SPACE = /[ \t\r\n]*/y;
const STRING = /("(?:[^"\\]|\\.)*"?)(\s*:)?/; // with its colon, if it is a key
const OTHER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|null|[[\]{},]|$/;
const TOKEN = new RegExp(`${SPACE.source}(?:${STRING.source}|${OTHER.source})`, "gy");

function parse(json) {
  try {
    return JSON.parse(json);
  } catch {
    throw new Damage("not_json");
  }
}

/** The value that `source` starts with, and its size. The scan sees what JSON.parse would hide. */
function firstValue(source) {
  const keysByDepth = [];
  let [json, size] = ["", 0];
  for (const [token, string, colon, fraction, exponent] of source.matchAll(TOKEN)) {
    size += token.length;
    json += fraction || exponent ? " 0.5" : token; // so that 1.0 cannot pass for an integer
    if (/[[{]$/.test(token)) keysByDepth.push(new Set());
    if (/[\]}]$/.test(token)) keysByDepth.pop();
    if (keysByDepth.length === 0) break;
    if (colon) {
      check(!keysByDepth.at(-1).has(parse(string)), "duplicate_key");
      keysByDepth.at(-1).add(parse(string));
    }
  }
  check(length(source.slice(0, size)) <= LIMITS.entryCharacters, "too_large");
  return [parse(json), size];
}

/** Adds the record's entries to `tree`, and returns its damage. */
function read(record, tree) {
  let at = 0;
  function skip(size) {
    SPACE.lastIndex = at + size;
    SPACE.test(record);
    at = SPACE.lastIndex;
  }
  function take(mark) {
    const found = record[at] === mark;
    if (found) skip(1);
    return found;
  }
  function readEntry() {
    // A character is at most two UTF-16 units, so this slice holds any entry that may pass.
    const [entry, size] = firstValue(record.slice(at, at + 2 * LIMITS.entryCharacters));
    tree.add(entry);
    skip(size);
  }
  try {
    skip(0);
    if (take("[")) {
      if (record[at] !== "]") do readEntry(); while (take(","));
      check(take("]") && at === record.length, "not_json");
    }
    while (at < record.length) readEntry();
    check(tree.offer, "empty");
    return { line: null, cause: null };
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    return { line: record.slice(0, at).split(/\r\n?|\n/).length, cause: error.message };
  }
}

function verifyFile(file) {
  let record;
  try {
    record = decode(readFileSync(file));
  } catch (error) {
    console.error(`Cannot read ${JSON.stringify(file)} (${error.code}). Check the path.`);
    return EXIT_ERROR;
  }
  const tree = new Tree();
  const damage = read(record, tree);
  const result = judge(tree, damage.cause !== null);
  console.log(JSON.stringify({ file, ...result, ...damage }));
  return EXIT_CODES[result.verdict];
}

process.stdout.on("error", () => process.exit(EXIT_ERROR)); // as when piped into `head`
const files = process.argv.slice(2);
if (files.length === 0 || files.some((file) => file.startsWith("-"))) {
  console.error("Usage: node verify.mjs FILE...  (one or more torosnet records, and no options)");
  process.exitCode = EXIT_ERROR;
} else {
  const codes = new Set(files.map(verifyFile));
  process.exitCode = [EXIT_ERROR, ...Object.values(EXIT_CODES)].find((code) => codes.has(code));
}
