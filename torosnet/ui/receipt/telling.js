// From the verifier's results to elements. It tells what `page.py` does, and writes only text.

const MOST_UNFOLDED = 20;
const language =
  [...(navigator.languages || []), navigator.language, document.documentElement.lang]
    .map((tag) => (tag || "").split("-")[0])
    .find((code) => code in SENTENCES) || "en";
const { headlines, keys, findings, causes, debts, words, plurals } = SENTENCES[language];

// Controls and direction overrides in a name could rearrange the sentence around it.
const asText = (text) => String(text).replace(/[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f]/g, "\ufffd");
const say = (sentence, slots = {}) => sentence.replace(/\{(\w+)\}/g, (_, slot) => asText(slots[slot]));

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
  if (!guest || host.name !== guest.name) return { host: host && host.name, guest: guest && guest.name };
  return { host: say(words.host, host), guest: say(words.guest, guest) };
}

function rulesOf(rules) {
  const plural = (rule) => say(plurals[rule][Number(rules[rule] !== 1)], { count: rules[rule] });
  const parts = [say(words.digits, { count: rules.digits }), plural("rounds"), words[rules.turns]];
  parts.push(plural("max_attempts"), rules.leading_zero ? "" : words.no_leading_zero);
  parts.push(rules.symbols && say(words.symbols, { last: rules.symbols - 1 }));
  parts.push(...["repeats", "colours", "hints"].map((rule) => rules[rule] && words[rule]));
  const [side, count] = rules.head_start || [];
  parts.push(side && say(words[`head_start_${side}`], { count }));
  return parts.filter(Boolean).join(" · ");
}

const titleOf = (result) => (result.match ? say(words.title, namesOf(result)) : words.untitled);

function headlineOf({ verdict, winner, cheater, proofs, remarks }, called) {
  let kind = verdict;
  if (winner) {
    const isResignation = !cheater && remarks.some((each) => each.kind === "resigned");
    kind += isResignation ? "_resignation" : "_win";
  } else if (new Set(proofs.map(({ side }) => side)).size > 1) kind = "both_cheated";
  const slots = { name: called[cheater], winner: called[winner], loser: called[other(winner)] };
  return say(headlines[kind], slots);
}

function detailsOf({ verdict, winner, cheater, proofs, remarks, damage, owes }, called) {
  const isRoutine = ({ kind }) =>
    (kind === "left" && verdict !== "unfinished") || (kind === "resigned" && winner && !cheater);
  const named = (each) => ({ ...each, name: called[each.side], other: called[other(each.side)] });
  const found = [...proofs, ...remarks.filter((each) => !isRoutine(each))];
  return [
    ...found.map((each) => say(findings[each.kind], named(each))),
    ...damage.map((each) => say(causes[each.cause], each)),
    ...(damage.some(({ cause, line }) => cause === "not_json" && line === 1) ? [words.other_kind_of_file] : []),
    ...SIDES.filter((side) => owes[side]).map((side) => say(debts[owes[side]], named({ side }))),
  ];
}

function attemptsOf(result, round, side, called) {
  const { secret } = round[other(side)];
  const slots = { name: called[side], other: called[other(side)], secret };
  const isHere = (proof) => proof.given && proof.round === round.round && proof.side !== side;
  const lies = result.proofs.filter(isHere).map(({ attempt }) => attempt);
  const rows = round[side].attempts.map(({ guess, answer }, i) => {
    const cells = [i + 1, guess, answer, secret ? trueAnswer(secret, guess) : "?"];
    return lies.includes(i + 1) ? row([...cells, words.lie], "td", "lie") : row([...cells, ""]);
  });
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
    told.append(paragraph(say(keys.ask_for_key, { name: called[side], words: wordsOf(players[side].key) })));
  }
  if (match) told.append(paragraph(say(words.match, { match: match.slice(0, 8), rules: rulesOf(result.rules) })));
  if (result.date) told.append(paragraph(say(words.when, { date: new Date(result.date).toLocaleString(language) })));
  for (const round of rounds) {
    const { winner } = round;
    const heading = cheater || !winner ? words.round : winner === "draw" ? words.round_drawn : words.round_won;
    const summary = make("summary", say(heading, { round: round.round, name: called[winner] }));
    const tables = make("div", SIDES.map((side) => attemptsOf(result, round, side, called)), "round");
    const open = rounds.length <= MOST_UNFOLDED || proofs.some((proof) => proof.round === round.round);
    told.append(Object.assign(make("details", [summary, tables]), { open }));
    yield;
  }
  return told;
}

/** A name without case, accents or punctuation, as `told_apart` in names.py compares it. */
function plainName(name) {
  const letters = name.toUpperCase().toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return (letters.match(/[\p{L}\p{N}]+/gu) || []).join("-");
}

function tellParty(party, { table, missing }) {
  const { opened, names, damagedLine } = party;
  const plainNames = Array.from(names.values(), plainName);
  const isShared = (name) => plainNames.filter((each) => each === plainName(name)).length > 1;
  const rows = table.map(({ rank, name, key, points, awarded, wins, draws, losses, cheated, head_starts }) => {
    const called = isShared(name) ? `${name} (${wordsOf(key).split(" ", 2).join(" ")})` : name;
    const results = [`${points}${awarded ? "*" : ""}`, `${wins}-${draws}-${losses}`];
    const marks = [cheated && words.cheated, head_starts && say(words.head_starts, { count: head_starts })];
    return row([rank, asText(called), ...results, marks.filter(Boolean).join(", ")]);
  });
  const remarks = [
    table.some(({ awarded }) => awarded) && words.awarded,
    party.phase !== "over" && words.unfinished_party,
    damagedLine && say(words.damaged_log, { line: damagedLine }),
    ...missing.map(({ keys: [host, guest] }) => say(words.missing, { host: names.get(host), guest: names.get(guest) })),
    words.names_are_labels,
  ];
  const opening = opened && [
    `${asText(opened.time).slice(0, 10)} · ${rulesOf(opened.rules)}`,
    say(words.organiser, { words: wordsOf(opened.key) }),
  ];
  return [
    ...(opening || []).map(paragraph),
    make("table", [row(["#", words.name, words.points, words.results, ""], "th"), ...rows]),
    ...remarks.filter(Boolean).map(paragraph),
  ];
}
