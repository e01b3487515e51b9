// From the verifier's results to elements. It tells what `page.py` does, and writes only text.

const MOST_UNFOLDED = 20;
const language =
  [...(navigator.languages || []), navigator.language, document.documentElement.lang]
    .map((tag) => (tag || "").split("-")[0])
    .find((code) => LANGUAGES.includes(code)) || "en";
let headlines, keys, findings, leavings, remarks, figures, meanings, causes, debts, words, plurals;
function speak(code) {
  const mapped = (table, change) => Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));
  const spoken = mapped(SENTENCES, (table) => mapped(table, (each) => each[LANGUAGES.indexOf(code)]));
  ({ headlines, keys, findings, leavings, remarks, figures, meanings, causes, debts, words, plurals } = spoken);
}
speak(language);

// Controls and direction overrides in a name could rearrange the sentence around it.
const asText = (text) => String(text).replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f]/g, "\ufffd");
const asName = (name) => (/[^\p{C}\p{M}\p{Z}\p{DI}\u2800]/u.test(name) ? asText(name) : "\ufffd");
const say = (sentence, slots = {}) => sentence.replace(/\{(\w+)\}/g, (_, slot) => asText(slots[slot]));
const written = (number, rules) => (number && rules.colours ? number.replace(/\d/g, (digit) => PEGS[digit]) : number);

function make(tag, children = [], className = "") {
  const element = Object.assign(document.createElement(tag), className && { className });
  for (const child of [].concat(children)) element.append(child);
  return element;
}
const paragraph = (text) => make("p", text);
const row = (cells, tag = "td", className = "") =>
  make("tr", cells.map((cell) => make(tag, String(cell))), className);

function wordsOf(key) {
  const digest = sha256(joined(utf8("torosnet.v1.words\0"), fromHex(key)));
  return Array.from(digest.slice(0, 6), (byte) => KEY_WORDS[byte]).join(" ");
}

function namesOf({ players: { host, guest } }) {
  const called = { host: host && asName(host.name), guest: guest && asName(guest.name) };
  if (!guest || called.host.toLowerCase() !== called.guest.toLowerCase()) return called;
  return { host: say(words.host, { name: called.host }), guest: say(words.guest, { name: called.guest }) };
}

function rulesOf(rules, isRace = rules.one_way) {
  const plural = (rule) => say(plurals[rule][Number(rules[rule] !== 1)], { count: rules[rule] });
  const parts = [say(words.digits, { count: rules.digits }), ...(isRace ? [] : [plural("rounds"), words[rules.turns]])];
  parts.push(plural("max_attempts"), rules.leading_zero ? "" : words.no_leading_zero);
  parts.push(rules.symbols && say(words.symbols, { last: rules.symbols - 1 }));
  parts.push(...["repeats", "colours", "hints"].map((rule) => rules[rule] && words[rule]));
  const [side, count] = rules.head_start || [];
  parts.push(side && say(rules.one_way && side === "guest" ? words.own_head_start : words[`head_start_${side}`], { count }));
  return parts.filter(Boolean).join(" · ");
}

const titleOf = (result) => (result.match ? say(result.rules.one_way ? words.run : words.title, namesOf(result)) : words.untitled);

function headlineOf(result, called) {
  const { verdict, winner, cheater, proofs, claimant } = result;
  let kind = verdict;
  const cheats = new Set(proofs.map(({ side }) => side));
  if (result.match && result.rules.one_way && verdict !== "invalid" && cheats.size < 2) {
    if (!cheater) kind += crackedIn(result) ? "_cracked" : "_run";
  } else if (winner) {
    const isResignation = !cheater && result.remarks.some((each) => each.kind === "resigned");
    kind += isResignation ? "_resignation" : "_win";
  } else if (cheats.size > 1) kind = "both_cheated";
  else if (claimant) kind = "claimed";
  else if (verdict === "unfinished" && result.remarks.some(({ why }) => why === "disputed")) kind = "disputed";
  const slots = { name: called[cheater], winner: called[winner || claimant], loser: called[other(winner)], runner: called.guest };
  return say(headlines[kind], slots);
}

function spoiltOf(result) {
  const attempt = result.cheater && result.rules.one_way && crackedIn(result);
  return attempt && say(remarks.spoilt, { name: namesOf(result).guest, other: namesOf(result).host, attempt });
}

function detailsOf(result, called) {
  const { verdict, winner, cheater, proofs, damage, owes, rounds, rules } = result;
  const leavers = result.remarks.filter(({ kind }) => kind === "left");
  const unclear = leavers.filter(({ why, acknowledged }) => leavers.length === 2 && !why && !acknowledged);
  const isTold = (each) =>
    each.kind === "left"
      ? verdict === "unfinished" && !unclear.includes(each) && (each.why || each.side !== winner)
      : each.kind !== "resigned" || each.why || cheater || rules.one_way || !winner;
  const named = (each) => ({ ...each, guess: written(each.guess, rules), name: called[each.side], other: called[other(each.side)] });
  const finding = (each) =>
    [each.why ? leavings[each.why] : findings[each.kind], each.acknowledged && remarks.acknowledged]
      .filter(Boolean).map((sentence) => say(sentence, named(each))).join(" ");
  function debt(side) {
    if (owes[side] === "answer") return say(remarks.unanswered, named({ side, guess: last(rounds)[other(side)].unanswered }));
    const isMoot = leavers.length > 0 && ["commit", "guess"].includes(owes[side]);
    return owes[side] && !isMoot && say(debts[owes[side]], named({ side }));
  }
  const [favoured, count] = (rules && rules.head_start) || [];
  return [
    ...[...proofs, ...result.remarks.filter(isTold)].map(finding),
    ...damage.map((each) => say(causes[each.cause], each)),
    spoiltOf(result),
    unclear.length === 2 && verdict === "unfinished" && remarks.both_closed,
    damage.some(({ cause, line }) => cause === "not_json" && line === 1) && words.other_kind_of_file,
    ...SIDES.map(debt),
    favoured && !cheater && rounds.some((round) => round.winner) && say(remarks.head_start, { name: called[favoured], count }),
    result.oneComputer && remarks.one_computer,
  ].filter(Boolean);
}

function attemptsOf(result, round, side, called) {
  const { secret } = round[other(side)];
  const slots = { name: called[side], other: called[other(side)], secret: written(secret, result.rules) };
  const isHere = (proof) => proof.given && proof.round === round.round && proof.side !== side;
  const lies = result.proofs.filter(isHere).map(({ attempt }) => attempt);
  const cellsOf = (number, guess, answer) =>
    [number, written(guess, result.rules), answer, secret ? trueAnswer(secret, guess) : "?"];
  const rows = round[side].attempts.map(({ guess, answer }, i) => {
    const cells = cellsOf(i + 1, guess, answer);
    return lies.includes(i + 1) ? row([...cells, words.lie], "td", "lie") : row([...cells, ""]);
  });
  const { unanswered } = round[side];
  if (unanswered) rows.push(row([...cellsOf(rows.length + 1, unanswered, "–"), words.unanswered]));
  const caption = make("caption", say(secret ? words.attempts : words.attempts_unrevealed, slots));
  const headings = row(["#", words.guess, words.answer, words.true, ""], "th");
  const gaveUp = paragraph(round[side].state === "gave_up" ? say(words.gave_up, slots) : "");
  return make("div", [make("table", [caption, headings, ...rows]), gaveUp]);
}

/** Returns the element for one match. It yields after each round. */
function* tellingMatch(result, isFolded) {
  const { verdict, match, players, cheater, proofs, rounds } = result;
  const called = namesOf(result);
  const hasNames = match && verdict !== "invalid";
  const told = make(isFolded ? "details" : "section", isFolded ? make("summary", titleOf(result)) : []);
  const headline = make("h2", headlineOf(result, called));
  const caution = paragraph(hasNames ? say(keys.both_unknown, called) : "");
  const details = detailsOf(result, called).map(paragraph);
  told.append(make("div", [caution, headline, ...details], `verdict ${verdict}`));
  for (const side of hasNames ? SIDES : []) {
    const how = result.rules.one_way && side === "host" ? keys.keeper : keys.ask_for_key;
    told.append(paragraph(say(how, { name: called[side], words: wordsOf(players[side].key) })));
  }
  if (match) told.append(paragraph(say(words.match, { match: match.slice(0, 8), rules: rulesOf(result.rules) })));
  if (result.date) told.append(paragraph(say(words.when, { date: new Date(result.date).toLocaleString(language) })));
  for (const round of rounds) {
    const { winner } = round;
    const isChecked = SIDES.every((side) => round[side].secret);
    const heading = cheater || !winner || !isChecked ? words.round : winner === "draw" ? words.round_drawn : words.round_won;
    const isRun = result.rules.one_way;
    const summary = make("summary", say(isRun ? words.the_run : heading, { round: round.round, name: called[winner] }));
    const tables = make("div", (isRun ? ["guest"] : SIDES).map((side) => attemptsOf(result, round, side, called)), "round");
    const open = rounds.length <= MOST_UNFOLDED || proofs.some((proof) => proof.round === round.round);
    told.append(Object.assign(make("details", [summary, tables]), { open }));
    yield;
  }
  return told;
}

function timeOf(seconds) {
  const tenths = Math.floor(Math.round(1000 * seconds) / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}*`;
}

const figureOf = (row, name) => (name === "per_match" ? (Math.round(100 * row[name]) / 100).toFixed(2) : row[name]);

function tellTable(table, isRace) {
  const used = Object.keys(figures).filter((figure) => table.some((each) => figure in each));
  const rows = table.map((each) => {
    const { rank, name, key, points, awarded, wins, draws, losses, cheated, head_starts } = each;
    const called = `${asName(name)} (${wordsOf(key).split(" ", 2).join(" ")})`;
    const results = isRace
      ? [each.attempts, each.heats.join(" + "), timeOf(each.seconds)]
      : [`${points}${awarded ? "*" : ""}`, `${wins}-${draws}-${losses}`];
    const marks = used.map((figure) => figure in each && say(figures[figure], { count: figureOf(each, figure) }));
    marks.push(cheated && words.cheated, head_starts && say(words.head_starts, { count: head_starts }));
    return row([rank, called, ...results, marks.filter(Boolean).join(", ")]);
  });
  const isParted = table.some((each, i) => i && each.points === table[i - 1].points && each.rank !== table[i - 1].rank);
  const notes = [table.some(({ awarded }) => awarded) && words.awarded, ...used.map((figure) => meanings[figure])];
  notes.push(isRace ? meanings.race : isParted && !used.length && meanings.attempts);
  const headings = row(["#", words.name, ...(isRace ? [words.total, words.heats, words.time] : [words.points, words.results]), ""], "th");
  return [make("table", [headings, ...rows]), ...notes.filter(Boolean).map(paragraph)];
}

function tellParty({ opened, keeper, names, damagedLine, phase }, { table, results, missing, strays }, isWhole) {
  const notes = [
    ...results.map(spoiltOf),
    phase !== "over" && words.unfinished_party,
    damagedLine && say(words.damaged_log, { line: damagedLine }),
    ...missing.map(({ keys: [host, guest] }) => say(words.missing, { host: host === keeper ? opened.name : names.get(host), guest: names.get(guest) })),
    strays.length > 0 && say(words.strays, { count: strays.length }),
    words.names_are_labels,
  ];
  const opening = opened && [
    `${asText(opened.time).slice(0, 10)} · ${rulesOf(opened.rules, Boolean(keeper))}`,
    say(words.organiser, { words: wordsOf(opened.key) }),
  ];
  return [
    ...(opening || []).map(paragraph),
    ...(isWhole ? tellTable(table, Boolean(keeper)) : [make("h2", words.no_table)]),
    ...notes.filter(Boolean).map(paragraph),
  ];
}
