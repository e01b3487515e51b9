// The game, its positions and its legal moves: sections 1 and 4.1 of protocol.md.
import { hash, other } from "./entries.mjs";

export const perSide = (value) => ({ host: value, guest: value });
const opener = (round) => (round % 2 === 1 ? "guest" : "host");
const alphabet = ({ symbols = 10 }) => "0123456789".slice(0, symbols);
const isNumber = (rules, number) =>
  new RegExp(`^[${alphabet(rules)}]{${rules.digits}}$`).test(number) &&
  (rules.repeats || new Set(number).size === rules.digits) && (rules.leading_zero || number[0] !== "0");
const costOf = ({ head_start }, side, attempts) =>
  attempts - (head_start && head_start[0] === side ? head_start[1] : 0);

export function* numbers(rules, prefix = "") {
  if (prefix.length === rules.digits) yield prefix;
  else for (const digit of alphabet(rules).slice(prefix || rules.leading_zero ? 0 : 1)) {
    if (rules.repeats || !prefix.includes(digit)) yield* numbers(rules, prefix + digit);
  }
}

export function trueAnswer(secret, guess) {
  const bulls = [...guess].filter((digit, place) => secret[place] === digit).length;
  const unmatched = [...guess].reduce((left, digit) => left.replace(digit, ""), secret);
  return `${bulls}T${secret.length - unmatched.length - bulls}V`;
}

/** A position. `lead` is the host's over earlier rounds; `costs` are null until a side finishes. */
const startOfRound = (round, lead) => ({
  round, lead, turn: opener(round), due: "commit",
  open: perSide(null), attempts: perSide(0), costs: perSide(null),
});
/** In a one-way match the host has finished from the start. Its cost loses to any crack, and beats the lack of one. */
export const startOfMatch = (rules) =>
  rules.one_way ? { ...startOfRound(1, 0), turn: "host", costs: { host: Number.MAX_VALUE, guest: null } } : startOfRound(1, 0);
export const roundLead = ({ host, guest }) => Number(host < guest) - Number(guest < host);

export function advance(rules, position, { type, side, commitment, bulls }) {
  const { round, lead, open, attempts, costs } = position;
  const first = rules.one_way ? "host" : opener(round);
  const next = { ...position, turn: other(side) };
  if (type === "guess") return { ...next, due: "answer" };
  if (type === "commit") {
    const due = side === first && !rules.one_way ? "commit" : "guess";
    return { ...next, due, open: { ...open, [side]: commitment } };
  }
  if (type === "reveal") {
    if (side === first && !rules.one_way) return { ...next, open: { ...open, [side]: null } };
    if (round < rules.rounds) return startOfRound(round + 1, lead + roundLead(costs));
    return { ...next, turn: null, due: null, open: perSide(null) };
  }
  const guesser = type === "answer" ? other(side) : side;
  const made = attempts[guesser] + Number(type === "answer");
  const stopped = type === "give_up" || made === rules.max_attempts;
  next.attempts = { ...attempts, [guesser]: made };
  const cost = bulls === rules.digits ? costOf(rules, guesser, made) : stopped ? Infinity : null;
  next.costs = { ...costs, [guesser]: cost };
  const preferred = rules.turns === "classic" ? guesser : other(guesser);
  const turn = [preferred, other(preferred)].find((each) => next.costs[each] === null);
  return { ...next, turn: turn || first, due: turn ? "guess" : "reveal" };
}

export function openingFoul(rules, { round, open }, { match, side, opening }) {
  if (hash("commitment", { match, round, side, ...opening }) !== open[side]) return "false_reveal";
  return isNumber(rules, opening.secret) ? null : "illegal_secret";
}

export function moveFoul(rules, position, move) {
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

export function isBeaten(rules, { round, lead, attempts, costs }, side) {
  if (rules.one_way && costs.guest === null) return false;
  const rival = other(side);
  const atBest = {
    [side]: costs[side] === null ? costOf(rules, side, attempts[side] + 1) : costs[side],
    [rival]: costs[rival] === null ? Infinity : costs[rival],
  };
  return (side === "host" ? 1 : -1) * (lead + roundLead(atBest)) + rules.rounds - round < 0;
}

export function isBehind({ lead, costs }, side) {
  if (costs.host === Number.MAX_VALUE) return side === "host" && costs.guest !== null && costs.guest < Infinity;
  const final = (cost) => (cost === null ? Infinity : cost);
  return (side === "host" ? 1 : -1) * (lead + roundLead({ host: final(costs.host), guest: final(costs.guest) })) < 0;
}
