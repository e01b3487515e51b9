// Throws away all that the page said, checks its records, and draws what it found.

const LARGEST_FILE = 400e6;

const root = document.documentElement;
const state = Object.assign(make("p"), { id: "state" });
const shown = make("div");
let latestCheck = null;

/** Returns what was found in the records and the log. It yields the share that is done. */
function* checking(records, log) {
  const all = yield* verifying(records);
  const party = log === null ? null : yield* readingLog(log);
  const judged = party && judgeParty(party, all);
  const results = party ? judged.results : all;
  const isDamaged =
    all.some(({ damage }) => damage.length > 0) || Boolean(party && !judged.table);
  const verdicts = [isDamaged && "invalid", party && party.phase !== "over" && "unfinished"];
  verdicts.push(...results.map(({ verdict }) => verdict), "verified");
  return { party, judged, results, isDamaged, verdict: VERDICTS.find((each) => verdicts.includes(each)) };
}

/** Returns the element that tells all that was found. It yields after each round. */
function* telling({ party, judged, results, isDamaged }) {
  let title = results.length === 1 && !party ? titleOf(results[0]) : words.untitled;
  if (party && party.opened) title = say(words.party, { name: asName(party.opened.name) });
  const told = make("div", party ? tellParty(party, judged, !isDamaged) : []);
  for (const result of results) told.append(yield* tellingMatch(result, Boolean(party) || results.length > 1));
  return make("div", [make("h1", title), told]);
}

/** The lines that state results, each with the part of it that any release would write alike. */
const linesIn = (element) =>
  Array.from(element.querySelectorAll("h1, h2, summary, caption, tr"), (each) => {
    const text = each.cells ? Array.from(each.cells, (cell) => cell.textContent).join(" ") : each.textContent;
    const plain = Array.from(text.replace(/\([^()]*\)/g, ""), (sign) => (PEGS.includes(sign) ? PEGS.indexOf(sign) : sign));
    return { text: text.trim(), core: plain.join("").replace(/[^\p{L}\p{N}]/gu, "") };
  });

/** The first line that a page shows and its records do not bear out, as `edits.py` finds it. */
function firstEdit({ code, lines }, found) {
  speak(LANGUAGES.includes(code) ? code : language);
  let step;
  for (const work = telling(found); !(step = work.next()).done; );
  speak(language);
  const ours = linesIn(step.value).map(({ core }) => core);
  let next = 0;
  return lines.find(({ core }) => !(next = ours.indexOf(core, next) + 1));
}

/** What the banner says, and its class. Whatever is wrong comes first. */
function bannerFor({ party, judged, results, isDamaged }, edit, isQuoted) {
  if (isDamaged) return [[words.damaged], "damaged"];
  const hands = results.flatMap(({ rounds }) => rounds.flatMap((round) => SIDES.map((side) => [round, side])));
  const count = hands.reduce((sum, [round, side]) => sum + (round[other(side)].secret ? 0 : round[side].attempts.length), 0);
  const limits = [
    party && judged.table.some(({ awarded }) => awarded) && words.word_not_checked,
    party && party.keeper && words.time_not_checked,
    party && party.phase !== "over" && words.unfinished_party,
  ].filter(Boolean);
  const said = [count ? say(words.partly_checked, { count }) : words.checked, ...limits];
  if (!edit) return [said, count || limits.length ? "partly" : "checked"];
  return [[words.edited, ...(isQuoted ? [say(words.page_said, { line: edit.text.slice(0, 200) })] : []), ...said], "damaged"];
}

/** `load` gives the records, the log, and what the page shows. Only the latest check may draw. */
async function show(load, file = null) {
  const progress = (latestCheck = make("progress"));
  delete root.dataset.verdict;
  delete root.dataset.matches;
  shown.textContent = "";
  state.removeAttribute("class");
  state.textContent = words.checking;
  state.append(progress);
  state.scrollIntoView({ block: "nearest" });
  try {
    const [records, log, page] = await load();
    const found = await inSlices(checking(records, log), (share) => (progress.value = share));
    const told = await inSlices(telling(found));
    if (latestCheck !== progress) return;
    const [said, className] = bannerFor(found, page && firstEdit(page, found), file !== null);
    if (file !== null) said.push(say(words.checked_file, { file }));
    document.title = told.firstChild.textContent;
    shown.append(told);
    Object.assign(state, { textContent: said.join(" "), className });
    Object.assign(root.dataset, { matches: found.results.map(({ match }) => match).join(" "), verdict: found.verdict });
  } catch {
    if (latestCheck !== progress) return;
    state.textContent = words.unreadable;
    root.dataset.verdict = "invalid";
  }
}

const pageOf = (page) => ({ code: page.documentElement.lang, lines: linesIn(page) });

/** The result runs no script. A phone's page, which may frame this one, makes us vouch for that. */
function parsed(text) {
  const policy = window.trustedTypes && window.trustedTypes.createPolicy("inert", { createHTML: String });
  return new DOMParser().parseFromString(policy ? policy.createHTML(text) : text, "text/html");
}

async function loadFile(file) {
  check(file.size <= LARGEST_FILE);
  const text = decode(new Uint8Array(await new Response(file).arrayBuffer()));
  const page = isReceipt(text) && pageOf(parsed(text));
  return [recordsIn(text), logIn(text), page];
}

function start() {
  const embedded = (kind) =>
    Array.from(document.querySelectorAll(`script[type="text/x-torosnet-${kind}"]`), (each) =>
      each.textContent.replace(/^\n/, ""),
    );
  const [records, [log = null]] = [embedded("record"), embedded("party")];
  const page = pageOf(document);
  const picker = Object.assign(make("input"), { type: "file" });
  picker.onchange = () => {
    const [file] = picker.files;
    if (file) show(() => loadFile(file), file.name);
  };
  const picking = make("div", [make("label", [words.pick, picker]), paragraph(words.why_pick)], "picker");
  const notes = [words.legend, words.limits, words.not_proved, words.where_key].map(paragraph);
  // The records stay, so that a copy saved from the browser is still a receipt.
  const kept = document.querySelectorAll("body script");
  const unchecked = make("p", words.not_checked, "unchecked");
  const main = make("main", [unchecked, state, shown, make("footer", [...notes, picking])]);
  document.body = make("body", [main, ...kept]);
  root.lang = language;
  state.setAttribute("role", "status");
  addEventListener("beforeprint", () => {
    for (const folded of document.querySelectorAll("details")) folded.open = true;
  });
  show(() => [records.length || log !== null ? records : [""], log, page]);
}

// Whatever was added after this script is thrown away too.
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
else start();
