// A party's table: section 12.3 of protocol.md.
import { other, SIDES } from "./entries.mjs";

const WIN_POINTS = 2;
const DRAW_POINTS = 1;

export const hasTwoKeys = ({ match, players }) =>
  Boolean(match) && players.host.key !== players.guest.key;
/** Whether a match gives points. */
export const counts = (result) =>
  hasTwoKeys(result) && (result.winner !== null || result.verdict === "verified");

const compare = (a, b) => Number(a > b) - Number(a < b);
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** A row, from a member's `games`: each has its `points`, and its `opponent` unless it is a bye. */
function rowOf(key, name, games, results) {
  const played = games.filter(({ opponent }) => opponent);
  const times = (points) => played.filter((game) => game.points === points).length;
  const sides = results.flatMap((result) => SIDES.filter((s) => result.players[s].key === key).map((s) => [result, s]));
  const hands = sides.flatMap(([{ cheater, rounds }, side]) => (cheater ? [] : rounds.map((round) => round[side])));
  const cracks = hands.filter(({ state }) => state === "cracked").map(({ attempts }) => attempts.length);
  const head_starts = sides.filter(([{ rules }, side]) => rules.head_start && rules.head_start[0] === side).length;
  const awarded = sum(games.filter(({ isWord }) => isWord).map(({ points }) => points));
  return {
    name, key, points: sum(games.map(({ points }) => points)),
    played: played.length, wins: times(WIN_POINTS), draws: times(DRAW_POINTS), losses: times(0),
    mean_attempts: cracks.length > 0 ? sum(cracks) / cracks.length : null,
    cheated: sides.filter(([{ proofs }, side]) => proofs.some((proof) => proof.side === side)).length,
    ...(head_starts && { head_starts }), ...(awarded && { awarded }),
  };
}

/** Splits rows that are level into smaller levels, the highest `figure` first. */
function parted(level, figure, field = null) {
  const values = new Map(level.map((row) => [row, figure(row)]));
  const distinct = [...new Set(values.values())].sort((a, b) => compare(b, a));
  if (field && distinct.length > 1) for (const row of level) row[field] = values.get(row);
  return distinct.map((value) => level.filter((row) => values.get(row) === value));
}

/** The rows with their ranks. Each figure parts those that are still level, and is noted in its field if it has one. */
export function ranked(rows, figures) {
  rows.sort((a, b) => compare(a.name.toLowerCase(), b.name.toLowerCase()) || compare(a.key, b.key));
  let levels = [rows];
  for (const [figure, field] of figures) levels = levels.flatMap((level) => parted(level, figure, field));
  const table = [];
  for (const level of levels) table.push(...level.map((row) => ({ rank: table.length + 1, ...row })));
  return table;
}

/** The rows, best first. `endings` has, for each pairing, its `keys` and its `winner` or its draw. */
export function standings({ opened, names, byes, isCutShort }, endings, results) {
  const games = new Map(Array.from(names.keys(), (key) => [key, []]));
  const isFirstVersion = opened.v !== 2;
  for (const key of byes) games.get(key).push({ points: WIN_POINTS, isWord: true });
  for (const { keys, winner, isWord } of endings) {
    SIDES.forEach((side, i) => {
      const points = winner === side ? WIN_POINTS : winner === other(side) ? 0 : DRAW_POINTS;
      games.get(keys[i]).push({ points, isWord, opponent: isWord && isFirstVersion ? null : keys[1 - i] });
    });
  }
  const rows = Array.from(names, ([key, name]) => rowOf(key, name, games.get(key), results));
  if (isCutShort && !isFirstVersion) for (const row of rows) row.per_match = (row.points + 2 * DRAW_POINTS) / (row.played + 2);
  const byKey = new Map(rows.map((row) => [row.key, row]));
  const merit = (row) => row.per_match || row.points;
  const against = ({ key }, weight) =>
    sum(games.get(key).filter(({ opponent }) => opponent).map((game) => game.points * weight(byKey.get(game.opponent))));
  const tieBreaks = isFirstVersion
    ? [[(row) => -(row.mean_attempts || Infinity)]]
    : [
        [(row) => against(row, (rival) => merit(rival) === merit(row)), "head_to_head"],
        [(row) => against(row, (rival) => rival.points), "opponents"],
      ];
  return ranked(rows.filter((row) => !isFirstVersion || row.played || row.points), [[merit], ...tieBreaks]);
}
