// A party: a phone between its matches, and the television.

// Of the window's shorter side. Smaller text cannot be read from a sofa.
const TELEVISION_SIZES = [4.2, 3.8, 3.4, 3.1, 2.8, 2.6, 2.4, 2.2, 2];
// With more columns, larger text would leave no room for the names.
const LARGEST_FOR = { small: 4.2, medium: 2.6, large: 2.2 };
const [MOST_ROWS, MOST_ROWS_BESIDE_A_STREET] = [64, 10];

let partyOnShow = null;
let askedChoice = null;
let televisionFittedFor = "";

function drawParty(state) {
  const { party, own, invitation } = state;
  const hasJustEnded = party.phase === "over" && !(partyOnShow && partyOnShow.party.phase === "over");
  partyOnShow = state;
  const isRace = Boolean(party.street);
  const rows = own ? party.table : rowsForTelevision(party);
  const count = rows.length;
  Object.assign($("party").dataset, {
    phase: party.phase,
    race: isRace,
    ranked: party.table.some(({ rank }) => rank),
    device: own ? "phone" : "television",
    crowd: count > 32 ? "large" : count > 12 ? "medium" : "small",
  });
  write($("party-title"), own ? `${own.greeting} ${party.rules}` : `${party.title} · ${party.rules}`);
  write($("party-status"), party.status);
  const mayMissProof = state.closing && !state.proof.is_small && !hasLatestProof();
  const lastChance = _("The computer stops in under two minutes. To keep the proof, tap “Show the proof” now.");
  write($("party-remark"), mayMissProof ? lastChance : [party.remark, party.last_champion].filter(Boolean).join(" "));
  write($("party-clock"), party.clock);
  $("party-clock").classList.toggle("counting", party.is_counting_down);
  write($("party-call"), party.call);
  fillWithText($("own"), "p", own ? [own.last_result, own.status].filter(Boolean) : []);
  $("invitation").hidden = !invitation;
  if (invitation) drawCode($("code"), invitation);
  const isOver = party.phase === "over";
  write($("scan"), isOver ? _("Scan this to check the evening.") : _("Scan this with your phone to play."));
  write($("own-key"), state.key);
  fillWithText($("typed"), "p", state.typed || []);
  fill($("podium"), party.podium.map(podiumPlace));
  drawStreet(party.street, own);
  fill($("matches"), party.matches.slice(0, MOST_ROWS / 2).map(liveMatch));
  fill($("formats"), party.formats.map(([text, isChosen]) => make("li", isChosen ? "chosen" : "", text)));
  write($("headings"), party.table.some(({ rank }) => rank) ? party.headings[0] : "");
  write($("unlisted"), count < party.table.length ? _("and {count} more", { count: party.table.length - count }) : "");
  fillWithText($("party-news"), "li", [...party.next.slice(0, 3), ...party.results.slice(0, isRace ? 0 : 3)]);
  fill(
    $("standings"),
    rows.map((row) => tableRow(row, own)),
  );
  write($("footnote"), party.footnote);
  const practise = Object.assign(make("button", "", _("Practise while you wait")), { name: "practise" });
  const more = [state.can_practise && practise, state.last_match && reviewButton(), state.proof && proofButton()];
  fill($("choices"), own ? [...own.choices.map(choiceButton), ...more.filter(Boolean)] : []);
  fitTelevision();
  if (hasJustEnded && party.podium.length) throwConfetti();
}

// A lobby shows those who came last, and a race leaves most of the screen to the street.
function rowsForTelevision({ phase, street, table }) {
  if (phase === "gathering") return table.slice(-MOST_ROWS);
  return table.slice(0, street ? MOST_ROWS_BESIDE_A_STREET : MOST_ROWS);
}

function podiumPlace({ rank, name, points, tie }) {
  const step = make("div", "", make("b", "", rank), make("span", "", points), make("small", "", tie));
  const mascot = rank === 1 ? [animal("bull")] : [];
  return make("li", `rank-${rank}`, ...mascot, make("bdi", "", name), step);
}

function liveMatch({ sides, remark }) {
  const attempt = ([number, guess, answer]) =>
    make("li", "", make("span", "", number), make("b", "", guess), make("span", "", answer));
  const half = ({ name, attempts, latest, is_on_turn }) =>
    make(
      "div",
      is_on_turn ? "on-turn" : "",
      make("p", "", make("bdi", "", name), make("b", "", attempts)),
      make("ol", "", ...latest.map(attempt)),
    );
  return make("li", "", ...sides.map(half), make("small", "", remark));
}

function tableRow({ member, rank, name, points, results, remark, is_here, tie }, own) {
  const kinds = [own && own.member === member ? "ours" : "", is_here ? "" : "gone"];
  const cells = [make("bdi", "", name), make("small", "", tie || remark || results), make("b", "", points)];
  return make("li", kinds.join(" "), make("span", "", rank), ...cells);
}

function choiceButton({ status, label }) {
  return Object.assign(make("button", status === "in" ? "primary" : "", label), { value: status });
}

function onPartyButton(button) {
  const { own } = partyOnShow;
  const isConfirmed = button.id === "confirm";
  const choice = isConfirmed ? askedChoice : own.choices.find((each) => each.status === button.value);
  if (!choice) return;
  $("dialog").hidden = isConfirmed || !choice.question;
  if ($("dialog").hidden) return link.send({ status: choice.status });
  askedChoice = choice;
  write($("question"), choice.question);
  write($("confirm"), choice.label);
  $("cancel").focus();
}

// The podium stays when the computer has gone.
function showPartyLost() {
  // Its QR code would now lead nowhere.
  $("invitation").hidden = true;
  if ($("party").hidden) return;
  if (partyOnShow.party.phase === "over") return ["party-call", "party-remark"].forEach((id) => write($(id), ""));
  write($("party-status"), _("The computer does not answer. Trying again…"));
  write($("party-call"), "");
  if (link.hasTriedEverything) write($("party-remark"), whatToTry());
}

// Nobody scrolls a television, so its text is as large as lets everything fit.
function fitTelevision() {
  const element = $("party");
  if (element.hidden || partyOnShow.own) return;
  const parts = ["party", "party-play", "party-table"].map($);
  const key = [innerWidth, innerHeight, partyOnShow.party.phase, partyOnShow.party.table.length, !partyOnShow.party.call, element.dataset.race, element.dataset.ranked].join();
  // Within one phase it only shrinks, so that it does not jump with every attempt.
  if (key === televisionFittedFor && !parts.some(overflows)) return;
  televisionFittedFor = key;
  const largest = LARGEST_FOR[element.dataset.crowd];
  for (const size of TELEVISION_SIZES.filter((each) => each <= largest)) {
    element.style.fontSize = `${size}vmin`;
    if (!parts.some(overflows)) break;
  }
}
