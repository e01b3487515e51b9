// A match's rounds as people read them: each side's secret and attempts, and who won.
import { other } from "./entries.mjs";
import { roundLead } from "./game.mjs";

/** A side's `state` is "guessing", "cracked", "gave_up" or "out_of_attempts". */
export function roundsOf(chain, secrets) {
  const hand = () => ({ secret: null, attempts: [], state: "guessing", unanswered: null });
  const rounds = [];
  for (const { round, side, secret } of secrets) {
    if (round > rounds.length) rounds.push({ round, host: hand(), guest: hand(), winner: null });
    rounds[round - 1][side].secret = secret;
  }
  for (const { body, parent, position } of chain) {
    if (body.type !== "answer" && body.type !== "give_up") continue;
    const [round, { costs }] = [rounds[body.round - 1], position];
    if (body.type === "answer") {
      const guesser = other(body.side);
      const answer = `${body.bulls}T${body.cows}V`;
      round[guesser].attempts.push({ guess: parent.body.guess, answer });
      if (costs[guesser] !== null) {
        round[guesser].state = costs[guesser] < Infinity ? "cracked" : "out_of_attempts";
      }
    } else round[body.side].state = "gave_up";
    if (costs.host !== null && costs.guest !== null) {
      round.winner = ["guest", "draw", "host"][roundLead(costs) + 1];
    }
  }
  const { type, side, guess } = chain[chain.length - 1].body;
  if (type === "guess") rounds[rounds.length - 1][side].unanswered = guess;
  return rounds;
}
