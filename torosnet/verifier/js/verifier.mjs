// The verifier: from the texts of records to a verdict for each match. It follows protocol.md,
// sections 1 to 5, and shares no code with the referee. It runs in Node 18 and in Chromium 76.
import { SIDES } from "./entries.mjs";
import { read } from "./reading.mjs";
import { Tree } from "./tree.mjs";
import { judge } from "./verdict.mjs";

export const VERDICTS = ["cheated", "invalid", "unfinished", "verified"]; // the gravest first
const TIME = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}Z$/;
const SLICE_MS = 30;

/** The id of the match that a record holds, from its first two entries. */
function matchOf(record, newChecker) {
  const tree = new Tree(newChecker);
  const reading = read(record, tree);
  while (!tree.accept && !reading.next().done);
  return tree.accept && tree.accept.id;
}

/** Who played, by which rules, and when they say that it was. */
function termsOf({ offer, accept, rules }) {
  const bodies = [offer, accept].filter(Boolean).map((node) => node.body);
  const times = bodies.map(({ ext }) => ext && ext.time);
  const players = bodies.map(({ name, key, team }, i) => [SIDES[i], { name, key, team }]);
  return {
    match: accept && accept.id,
    players: Object.fromEntries(players),
    rules,
    ext: (offer && offer.body.ext) || {},
    oneComputer: Boolean(accept) && bodies.every(({ ext }) => Boolean(ext) && ext.one_computer === true),
    date: times.filter((time) => typeof time === "string" && TIME.test(time)).sort().pop() || null,
  };
}

/** Returns a result for each match, with its copies merged. Yields the share that is read. */
export function* verifying(records, newChecker) {
  const total = records.reduce((size, record) => size + record.length, 1);
  const matches = new Map();
  for (const [index, record] of records.entries()) {
    const id = (records.length > 1 && matchOf(record, newChecker)) || index;
    matches.set(id, [...(matches.get(id) || []), record]);
    yield;
  }
  const results = [];
  let done = 0;
  for (const copies of matches.values()) {
    const [tree, damage] = [new Tree(newChecker), []];
    for (const copy of copies) {
      const reading = read(copy, tree);
      let step;
      while (!(step = reading.next()).done) yield (done + step.value) / total;
      if (step.value) damage.push(step.value);
      done += copy.length;
    }
    results.push({ ...(yield* judge(tree, damage.length > 0)), ...termsOf(tree), damage });
  }
  return results;
}

/** Runs a generator to its end in short slices, so that a page never freezes. */
export async function inSlices(work, onProgress = () => {}) {
  for (let share = 0; ; ) {
    for (const end = performance.now() + SLICE_MS; performance.now() < end; ) {
      const { done, value } = work.next();
      if (done) return value;
      share = value || share;
    }
    onProgress(share);
    await new Promise((resume) => setTimeout(resume));
  }
}
