// A party's log, and the results that follow from it: sections 12.2 to 12.4 of protocol.md.
import { checkerFor, isWeakKey } from "./ed25519.mjs";
import { bytes32, canonical, check, count, exactly, hash, hex, integer, isRules, label, oneOf, other, SIDES, tagged, text, withoutUsual } from "./entries.mjs";
import { raceTable } from "./race.mjs";
import { fromHex } from "./sha2.mjs";
import { counts, standings } from "./standings.mjs";

const orNull = (test) => (value) => value === null || test(value);
const pairOfKeys = (keys) => Array.isArray(keys) && keys.length === 2 && keys.every(bytes32);
const status = oneOf("in", "away", "left", "removed");
const ENDING = { pairing: count, winner: oneOf(null, ...SIDES) };
const FACTS = new Map(Object.entries({
  open: {
    nonce: bytes32, name: label, key: bytes32, time: (time) => text(time) && [...time].length <= 20, rules: isRules,
    clock: orNull(integer(1, 3600)), swiss_rounds: orNull(integer(1, 50)), v: oneOf(1, 2),
  },
  game: { rules: isRules, swiss_rounds: orNull(integer(1, 50)), heats: orNull(integer(1, 50)), keeper: orNull(bytes32) },
  enter: { key: bytes32, name: label, kind: oneOf("phone", "computer", "bot") },
  rename: { key: bytes32, name: label },
  teams: { size: integer(2, 3) },
  teammate: { key: bytes32, name: label, team: orNull(bytes32), status, head_start: count },
  status: { key: bytes32, status, idle: oneOf(true, false) },
  head_start: { key: bytes32, attempts: count },
  phase: { phase: oneOf("playing", "paused", "over") },
  pair: { host: bytes32, guest: bytes32 },
  round: { pairs: (pairs) => Array.isArray(pairs) && pairs.every(pairOfKeys), bye: orNull(bytes32) },
  unplayed: { winner: bytes32, absent: bytes32 },
  begin: { pairing: count, match: bytes32 },
  stop: ENDING,
  decide: { pairing: count },
  walkover: ENDING,
  heat: {},
  time: { pairing: count, ms: count },
  heat_over: { ms: count },
  cut_short: {},
}));
const DEFAULTS = { open: { v: 1 }, status: { idle: false } };
const isFact = ({ type, ...fields }) => FACTS.has(type) && exactly(FACTS.get(type))({ ...DEFAULTS[type], ...fields });
const isLine = exactly({ body: exactly({ fact: isFact, prev: orNull(bytes32) }), sig: hex(64) });

function checkFree(party, keys) {
  check(new Set(keys).size === keys.length && keys.every((key) => party.names.has(key) && !party.playing.has(key)));
}

function pair(party, keys) {
  const members = party.keeper ? keys.slice(1) : keys;
  checkFree(party, members);
  for (const key of members) party.playing.add(key);
  const lead = (party.headStarts.get(keys[0]) || 0) - (party.headStarts.get(keys[1]) || 0);
  const head_start = lead ? [lead > 0 ? "host" : "guest", Math.abs(lead)] : null;
  const rules = withoutUsual({ ...party.opened.rules, head_start, one_way: Boolean(party.keeper) });
  party.pairings.push({ number: party.pairings.length + 1, keys, rules, match: null, end: null, ms: null });
  return party.pairings[party.pairings.length - 1];
}

function end(party, pairing, fact) {
  pairing.end = fact;
  party.ended.push(pairing);
  for (const key of pairing.keys) party.playing.delete(key);
}

function changeGame(party, { rules, swiss_rounds, heats, keeper }) {
  check(party.pairings.length + party.rounds + party.heats.length === 0);
  check(heats ? keeper && !party.names.has(keeper) && !swiss_rounds && rules.rounds === 1 : !keeper);
  check([...party.headStarts.values()].every((attempts) => attempts < rules.max_attempts));
  Object.assign(party, { opened: { ...party.opened, rules, swiss_rounds }, heatCount: heats, keeper });
}

function applyToRace(party, fact, pairing) {
  const heat = party.heats.find(({ ms }) => ms === null);
  check(party.keeper);
  if (fact.type === "heat") {
    check(!heat && party.heats.length < party.heatCount);
    party.heats.push({ runs: new Map(), ms: null });
  } else if (fact.type === "time") {
    check(pairing && pairing.ms === null);
    pairing.ms = fact.ms;
  } else if (fact.type === "heat_over") {
    check(heat && party.playing.size === 0);
    heat.ms = fact.ms;
  } else {
    check(fact.type === "pair" && heat && fact.host === party.keeper);
    const earlier = heat.runs.get(fact.guest);
    check(!earlier || (earlier.end && earlier.end.type === "walkover" && !earlier.end.winner));
    heat.runs.set(fact.guest, pair(party, [fact.host, fact.guest]));
  }
}

function apply(party, fact) {
  const { type, key } = fact;
  const pairing = party.pairings[fact.pairing - 1];
  check(party.phase !== "over" && type !== "open");
  if (type.startsWith("team")) return;
  if (type === "enter" || type === "rename" || type === "status") {
    check(party.names.has(key) === (type !== "enter") && key !== party.keeper);
    if (type !== "status") party.names.set(key, fact.name);
  } else if (type === "head_start") {
    check(party.names.has(key) && fact.attempts < party.opened.rules.max_attempts);
    party.headStarts.set(key, fact.attempts);
  } else if (type === "phase") party.phase = fact.phase;
  else if (type === "game") changeGame(party, fact);
  else if (["heat", "time", "heat_over", ...(party.keeper ? ["pair", "round", "unplayed", "cut_short"] : [])].includes(type)) {
    applyToRace(party, fact, pairing);
  } else if (type === "cut_short") party.isCutShort = true;
  else if (type === "pair") pair(party, [fact.host, fact.guest]);
  else if (type === "unplayed") end(party, pair(party, [fact.winner, fact.absent]), { type: "walkover", winner: "host" });
  else if (type === "round") {
    checkFree(party, [...fact.pairs.flat(), ...(fact.bye ? [fact.bye] : [])]);
    for (const keys of fact.pairs) pair(party, keys);
    party.rounds++;
    if (fact.bye) party.byes.push(fact.bye);
  } else if (type === "decide" && pairing && pairing.end && pairing.end.type === "walkover") pairing.end = fact;
  else {
    check(pairing && !pairing.end && !(type === "begin" && pairing.match) && !(type === "stop" && pairing.stop));
    if (type === "begin") pairing.match = fact.match;
    else if (type === "stop") pairing.stop = fact;
    else end(party, pairing, fact);
  }
}

/** Returns the party as far as its log is sound, with the number of any `damagedLine`. */
export function* readingLog(log) {
  const party = { names: new Map(), playing: new Set(), pairings: [], ended: [], byes: [], damagedLine: null };
  Object.assign(party, { headStarts: new Map(), rounds: 0, heats: [], keeper: null });
  let prev = null;
  const lines = log.split(/[\r\n]/).filter((each) => each.trim());
  for (const [index, line] of lines.entries()) {
    try {
      const value = JSON.parse(line);
      check(isLine(value));
      const { body, sig } = value;
      const { key } = party.opened || body.fact;
      check(body.prev === prev && !isWeakKey(key));
      check(checkerFor(key)(tagged("party", body), fromHex(sig)));
      prev = hash("party", body);
      check(party.opened || body.fact.type === "open");
      if (party.opened) apply(party, body.fact);
      else Object.assign(party, { opened: body.fact, id: prev });
    } catch {
      // A crash may leave part of a last line.
      if (index === lines.length - 1 && !/[\r\n]$/.test(log)) break;
      return { ...party, damagedLine: index + 1 };
    }
    yield;
  }
  return { ...party, damagedLine: party.opened ? null : 1 };
}

function isMatchFor({ id, opened }, { number, keys, rules: agreed }, { ext, rules, players }) {
  return (
    ext.party === id && ext.pairing === number && (ext.clock || null) === opened.clock &&
    canonical(rules) === canonical(agreed) &&
    SIDES.every((side, i) => players[side].key === keys[i])
  );
}

/** Who has a walkover. None goes to a proved cheat, or is kept from the side that was cheated. */
function walkoverFor({ opened }, { winner }, result) {
  const cheats = new Set(result && opened.v === 2 ? result.proofs.map(({ side }) => side) : []);
  return cheats.size === 0 ? winner : cheats.size === 1 ? other([...cheats][0]) : null;
}

/** Its `table` or null, the `results` that belong to it, the `strays` that do not, and the pairings whose record is `missing`. */
export function judgeParty(party, all) {
  const byMatch = new Map(all.filter(({ match }) => match).map((each) => [each.match, each]));
  const [results, missing, endings, byPairing] = [[], [], [], new Map()];
  for (const pairing of party.ended) {
    const found = byMatch.get(pairing.match);
    const result = found && isMatchFor(party, pairing, found) ? found : null;
    if (result) results.push(result);
    byPairing.set(pairing, result);
    const { keys } = pairing;
    if (result && counts(result)) endings.push({ keys, winner: result.winner });
    else if (pairing.end.type === "decide" || (result && result.damage.length > 0)) missing.push(pairing);
    else {
      const winner = walkoverFor(party, pairing.end, result);
      if (winner) endings.push({ keys, winner, isWord: true });
    }
  }
  const counted = results.filter((result) => counts(result) || result.cheater);
  const tableOf = () => (party.keeper ? raceTable(party, (run) => byPairing.get(run)) : standings(party, endings, counted));
  const table = party.damagedLine || missing.length > 0 ? null : tableOf();
  return { table, results, missing, strays: all.filter((result) => !results.includes(result)) };
}
