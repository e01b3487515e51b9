// A race's table: section 12.4 of protocol.md.
import { ranked } from "./standings.mjs";

/** The attempts that the runner is shown to have needed, or null if the run was not cracked. */
export function crackedIn(result) {
  if (!result || result.rounds.length === 0 || result.verdict === "invalid") return null;
  const { proofs, rounds: [{ guest }] } = result;
  if (proofs.some(({ side }) => side === "guest")) return null;
  if (proofs.length > 0) return proofs[0].given ? proofs[0].attempt : Math.max(1, guest.attempts.length);
  return guest.state === "cracked" ? guest.attempts.length : null;
}

/** The rows, best first. `resultOf` gives a pairing's record, or null. */
export function raceTable({ opened, names, heats }, resultOf) {
  const rows = Array.from(names, ([key, name]) => {
    const row = { name, key, attempts: 0, heats: [], ms: 0, cheated: 0 };
    for (const heat of heats.filter(({ ms }) => ms !== null)) {
      const run = heat.runs.get(key);
      const result = run ? resultOf(run) : null;
      const [cracked, headStart] = [crackedIn(result), run && run.rules.head_start];
      row.heats.push(cracked ? cracked - (headStart ? headStart[1] : 0) : opened.rules.max_attempts + 1);
      row.attempts += row.heats[row.heats.length - 1];
      row.ms += cracked && run.ms !== null ? run.ms : heat.ms;
      if (headStart) row.head_starts = (row.head_starts || 0) + 1;
      if (result && result.proofs.some(({ side }) => side === "guest")) row.cheated++;
    }
    const { ms, ...figures } = row;
    return { ...figures, seconds: ms / 1000 };
  });
  return ranked(rows, [[(row) => -row.attempts], [(row) => -row.seconds]]);
}
