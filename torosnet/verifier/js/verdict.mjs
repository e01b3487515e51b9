// Proofs, conflicts and the verdict: sections 4.3 and 4.4 of protocol.md.
import { endings } from "./closes.mjs";
import { other, SIDES } from "./entries.mjs";
import { isBeaten, numbers, trueAnswer } from "./game.mjs";
import { roundsOf } from "./rounds.mjs";
import { followChain, last, lineage } from "./tree.mjs";

/** For each commitment on the chain: its side, its secret if opened, and the answers for it. */
function keptSecrets(chain, closes) {
  const kept = new Map();
  const label = ({ side, parent }, commitment = parent.position.open[side]) =>
    `${side} ${parent.position.round} ${commitment}`;
  for (const node of chain) {
    const { type, side, round, commitment } = node.body;
    if (type === "commit") {
      kept.set(label(node, commitment), { side, round, secret: null, answers: [] });
    }
    if (type === "answer") kept.get(label(node)).answers.push(node);
  }
  for (const node of [...chain, ...closes].filter(({ body, foul }) => body.opening && !foul)) {
    if (kept.has(label(node))) kept.get(label(node)).secret = node.body.opening.secret;
  }
  return [...kept.values()];
}

function proofAt({ place, side, body, parent }, kind, details) {
  const { round, attempts } = parent.position;
  const guesser = { guess: side, answer: other(side) }[body.type];
  const attempt = guesser && attempts[guesser] + 1;
  return { place, side, kind, round, attempt, ...details };
}

/** Every false answer for an opened secret; for another, the first after which no secret fits. */
function* liesAbout(rules, { secret, answers }) {
  const told = answers.map(({ body, parent }) => ({
    guess: parent.body.guess,
    given: `${body.bulls}T${body.cows}V`,
  }));
  if (secret !== null) {
    return told
      .map((each) => ({ ...each, true: trueAnswer(secret, each.guess) }))
      .map((each, i) => proofAt(answers[i], "false_answer", each))
      .filter((each) => each.given !== each.true);
  }
  let furthest = 0;
  for (const number of numbers(rules)) {
    const misfit = told.findIndex(({ guess, given }) => trueAnswer(number, guess) !== given);
    if (misfit < 0) return [];
    furthest = Math.max(furthest, misfit);
    yield;
  }
  return [proofAt(answers[furthest], "impossible_answer", told[furthest])];
}

function inConflict(side, nodes, hasLastReveal) {
  const own = nodes.filter((node) => node.side === side);
  if (new Set(own.map((node) => node.parent)).size < own.length) return true;
  const close = own.find((node) => node.body.type === "close");
  if (!close) return false;
  const covered = new Set(lineage(close));
  return hasLastReveal || own.some((node) => !covered.has(node));
}

/** Returns the verdict. It yields now and then, so that a page can stay responsive. */
export function* judge(tree, damaged) {
  const verdict = damaged ? "invalid" : "unfinished";
  const result = { verdict, winner: null, cheater: null, claimant: null, owes: {} };
  Object.assign(result, { proofs: [], remarks: [], rounds: [] });
  if (!tree.accept) return { ...result, owes: damaged ? {} : { guest: "accept" } };
  const { rules } = tree;
  const nodes = [...tree.nodes.values()];
  const { chain, split } = followChain(tree.accept, nodes);
  const { position } = last(chain);
  const closes = nodes.filter((node) => node.body.type === "close");
  const secrets = keptSecrets(chain, closes);
  const proofs = nodes.filter((node) => node.foul).map((node) => proofAt(node, node.foul));
  for (const kept of secrets) {
    proofs.push(...(yield* liesAbout(rules, kept)));
    yield;
  }
  proofs.sort((a, b) => a.place - b.place || SIDES.indexOf(a.side) - SIDES.indexOf(b.side));

  const among = (items) => (side) => items.some((item) => item.side === side);
  const lastRound = chain.filter(({ body }) => body.round === rules.rounds);
  const hasLastReveal = among(lastRound.filter(({ body }) => body.type === "reveal"));
  const revealed = (side) => secrets.every((kept) => kept.side !== side || kept.secret !== null);
  const finished = (side) => position.costs[side] !== null;
  const ended = (side) => among(closes)(side) || hasLastReveal(rules.one_way ? "host" : side);
  const closedWith = (reason) => among(closes.filter(({ body }) => body.reason === reason));
  const resigned = SIDES.filter(closedWith("resign"));
  const beaten = SIDES.filter((side) => isBeaten(rules, position, side));
  const playedOut = position.round === rules.rounds && SIDES.every(finished);
  const settled = (playedOut || resigned.length > 0) && SIDES.every(revealed) && SIDES.every(ended);

  function debt(side) {
    const due = position.turn === side ? position.due : null;
    if (due && due !== "reveal" && resigned.length === 0) return due;
    if (!revealed(side) && (closes.length > 0 || due === "reveal")) return "reveal";
    return resigned.length > 0 && !ended(side) ? "close" : undefined;
  }

  if (proofs.length > 0) Object.assign(result, { verdict: "cheated", cheater: proofs[0].side });
  else if (!damaged && settled && !split) result.verdict = "verified";
  const losers = [SIDES.filter(among(proofs)), resigned, beaten].find((sides) => sides.length > 0);
  const winner = losers && losers.length === 1 && other(losers[0]);
  if (winner && revealed(winner) && !split && result.verdict !== "invalid") result.winner = winner;
  if (result.verdict === "unfinished" && !split) {
    result.owes = { host: debt("host"), guest: debt("guest") };
  }
  const remarks = SIDES.flatMap((side) => [
    ...endings(side, closes, last(chain)),
    inConflict(side, nodes, hasLastReveal(side)) && { kind: "conflict", side },
  ]);
  if (split) remarks.push({ kind: "split", round: position.round });
  const claim = remarks.find((each) => each && each.why === "claim" && revealed(each.side));
  if (claim && result.verdict === "unfinished" && !result.winner) result.claimant = claim.side;
  yield;
  return { ...result, proofs, remarks: remarks.filter(Boolean), rounds: roundsOf(chain, secrets) };
}
