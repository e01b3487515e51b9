// A party: a phone between its matches, and the television. Both draw the same parts.

const [MOST_MATCHES, MOST_GUESTS, MOST_GROUPS] = [12, 30, 9];
// In a party of up to this many, a result takes the whole stage for its moment.
const FEW = 8;

let partyOnShow = null;
let askedChoice = null;

function drawParty(state) {
  const { party, own, invitation } = state;
  const before = partyOnShow && partyOnShow.party;
  const isPhone = !invitation;
  partyOnShow = state;
  Object.assign($("party").dataset, {
    phase: party.phase,
    ranked: party.table.some(({ rank }) => rank),
    race: Boolean(party.street),
    device: isPhone ? "phone" : "television",
  });
  drawPartyTop(state);
  drawPodium(party.podium);
  drawLobby(state, isPhone);
  drawMoment(state, isPhone);
  drawStreet(party, own, isPhone);
  drawMatches(party);
  drawTable(party, own, isPhone);
  drawPartyFoot(state);
  const practise = state.practise && Object.assign(make("button", "", state.practise), { name: "practise" });
  const more = [practise, state.last_match && reviewButton(), state.proof && proofButton()];
  fill($("choices"), [...(own ? own.choices : []).map(choiceButton), ...more.filter(Boolean)]);
  $("invitation").hidden = isPhone;
  if (!isPhone) drawTelevision(state, before);
  if (party.podium && !(before && before.podium)) throwConfetti();
}

function drawPartyTop(state) {
  const { party, own, who } = state;
  fill($("me"), who ? [faces(who), make("span", "", own.greeting)] : []);
  write($("party-status"), party.status);
  const mayMissProof = state.closing && !state.proof.is_small && !hasLatestProof();
  const lastChance = _("The computer stops in under two minutes. To keep the proof, tap “Show the proof” now.");
  const champion = party.lobby && !party.lobby.last_evening.length && party.last_champion;
  write($("party-remark"), mayMissProof ? lastChance : [party.remark, champion].filter(Boolean).join(" "));
  write($("party-clock"), party.clock);
  $("party-clock").classList.toggle("counting", party.is_counting_down);
  write($("party-call"), party.call);
  fillWithText($("own"), "p", own ? [own.status, own.standing].filter(Boolean) : []);
}

function drawPartyFoot({ party, key, earlier, invitation }) {
  const [done, total] = party.progress;
  $("progress").hidden = !["playing", "paused"].includes(party.phase);
  $("progress").style.setProperty("--done", done / Math.max(total, 1));
  fillWithText($("party-news"), "li", [party.to_go, ...party.next.slice(0, 2), earlier].filter(Boolean));
  const formats = party.formats.filter(([, isChosen]) => isChosen || !invitation);
  fill($("formats"), formats.map(([text, isChosen]) => make("li", isChosen ? "chosen" : "", text)));
  write($("party-title"), `${party.title} · ${party.rules}`);
  write($("own-key"), key);
  write($("mute"), switches.sound && (audio || !invitation) ? _("Mute") : _("Turn the sound on"));
}

function drawPodium(podium) {
  const { steps, why, prizes } = podium || { steps: [], prizes: [] };
  const step = ({ rank, players, more, score, tie }) => {
    const people = make("div", "people", ...players.map((who) => player(who)), make("p", "", more));
    const block = make("div", "step", make("b", "", rank), make("span", "", score), make("span", "tie", tie));
    return make("div", `rank-${rank} ${players.length > 6 ? "throng" : players.length > 1 ? "shared" : ""}`, people, block);
  };
  fill($("podium"), steps.map(step));
  write($("why"), why);
  const prize = ({ who, title, reason }) => make("li", "", make("h2", "", `★ ${title}`), player(who), make("p", "", reason));
  fill($("prizes"), prizes.map(prize));
}

function drawLobby({ party, own, team }, isPhone) {
  const { groups, how_to_play, last_evening } = party.lobby || { groups: [], last_evening: [] };
  const group = (each) => {
    // Of a crowd, those who came last have their names, and the others only their animals.
    const first = Math.max(0, each.guests.length - MOST_GUESTS / Math.ceil(groups.length / 3));
    const guest = ({ who, remark }) => make("li", remark ? "marked" : "", player(who, make("span", "remark", remark)));
    const crowd = make("li", "crowd", ...each.guests.slice(0, first).map(({ who }) => faces(who)));
    const parts = [make("h2", "", each.title), make("ul", "", crowd, ...each.guests.slice(first).map(guest))];
    if (own && each.team && (each.team === team || !each.is_full)) {
      const [label, value] = each.team === team ? [_("Leave this team"), 0] : [_("Join this team"), each.team];
      parts.push(Object.assign(make("button", value ? "primary" : "", label), { name: "team", value }));
    }
    return make("div", each.team ? "group team" : "group", ...parts);
  };
  const isShown = (each, i) => isPhone || i < MOST_GROUPS || !each.team;
  const hosts = make("div", "group", make("div", "mascots", animal("bull"), animal("cow")));
  fill($("groups"), party.lobby && !groups.length ? [hosts] : groups.filter(isShown).map(group));
  $("groups").dataset.teams = groups.filter((each) => each.team).length;
  $("groups").dataset.unshown = groups.length - groups.filter(isShown).length;
  fill($("how"), how_to_play ? howToPlay(how_to_play) : []);
  const place = ({ rank, who, score }) => make("div", "place", make("b", "", rank), player(who), make("span", "", score));
  fill($("past"), last_evening.length ? [make("h2", "", _("Last time")), ...last_evening.map(place)] : []);
}

function howToPlay({ aim, secret, example, bull, cow }) {
  const meaning = (kind, text) => make("p", "meaning", animal(kind), text);
  const said = [make("span", "", _("Secret")), tiles(secret), make("span", "", _("Guess")), answered(example)];
  return [make("h2", "", _("How to play")), make("p", "", aim), make("div", "example", ...said), make("div", "", meaning("bull", bull), meaning("cow", cow))];
}

// A phone keeps its owner's last result. A television has the room's latest.
function drawMoment({ party, result }, isPhone) {
  const moment = party.podium ? null : isPhone ? result : party.moment || party.last_result;
  const hasStage = party.street ? false : party.matches.length ? party.moment && party.table.length <= FEW : true;
  $("party").dataset.moment = !moment ? "none" : !isPhone && hasStage ? "big" : "small";
  if (!moment) return fill($("moment"), []);
  const effort = ({ who, secret, remark, has_won }) => {
    const crown = make("span", "crown", has_won ? "★" : "");
    const after = secret ? [make("span", "", _("Had to find")), tiles(secret)] : [];
    return make("div", has_won ? "effort won" : "effort", player(who, crown), make("p", "after", ...after, make("strong", "", remark)));
  };
  const card = make("div", "", make("h2", "", moment.headline), make("p", "rounds", moment.score), make("div", "efforts", ...moment.efforts.map(effort)));
  card.dataset.pairing = moment.pairing;
  fill($("moment"), [card]);
}

function drawMatches({ matches, digits }) {
  const match = ({ sides, room, remark, activity }) => {
    const half = ({ who, latest, is_on_turn }) => {
      const blank = () => make("div", "attempt", make("span", "count"), make("b", "guess blank", ...range(digits).map(() => make("span"))), make("span", "animals", ...drawnAnswer(0, 0, digits)));
      const rows = range(room).map((i) => (latest[i] ? answered(latest[i]) : blank()));
      return make("div", is_on_turn ? "half on-turn" : "half", player(who, make("span", "turn", "◀")), ...rows);
    };
    return make("li", "", ...sides.map(half), make("p", "remark", [activity, remark].filter(Boolean).join(" · ")));
  };
  fill($("matches"), matches.slice(0, MOST_MATCHES).map(match));
  $("matches").className = matches.some(({ room }) => room === 1) ? "many" : "";
  const count = Math.max(matches.length - MOST_MATCHES, $("groups").dataset.unshown);
  write($("unshown"), count > 0 ? _("and {count} more", { count }) : "");
}

// A row that has changed place slides there from where it was.
function drawTable({ phase, table, headings, footnote }, own, isPhone) {
  const isOurs = ({ member }) => own && own.member === member;
  const rows = phase === "gathering" ? [] : table.filter((row, i) => isPhone || i < televisionRows);
  const places = () => new Map([...$("standings").children].map((row, i) => [row.dataset.member, i]));
  const before = places();
  const row = (each) => {
    const { member, rank, who, mark, points, results, remark, is_here, tie } = each;
    const cells = [make("span", "", rank), player(who, make("span", "remark", [mark, remark, tie].filter(Boolean).join(" · "))), make("span", "results", results), make("b", "", points)];
    const element = make("li", `${isOurs(each) ? "ours" : ""} ${is_here ? "" : "gone"}`, ...cells);
    element.dataset.member = member;
    return element;
  };
  fill($("standings"), rows.map(row));
  fillWithText($("headings"), "span", rows.length ? ["#", headings[0], headings[2], headings[1]] : []);
  const count = rows.length && table.length - rows.length;
  write($("unlisted"), count ? _("and {count} more", { count }) : "");
  write($("footnote"), footnote);
  if (isPhone || !wantsMotion()) return;
  places().forEach((place, member) => {
    const [element, was] = [$("standings").children[place], before.get(member)];
    if (was === undefined || was === place || !element.animate) return;
    element.animate({ transform: [`translateY(${100 * (was - place)}%)`, "none"] }, { duration: 900, easing: "ease-in-out" });
  });
}

function choiceButton({ status, label }) {
  return Object.assign(make("button", status === "in" ? "primary" : "", label), { value: status });
}

function onPartyButton(button) {
  if (button.name === "team") return link.send({ team: Number(button.value) });
  if (button.name === "mute") return switchSound();
  const { own } = partyOnShow;
  const isConfirmed = button.id === "confirm";
  const choice = isConfirmed ? askedChoice : own && own.choices.find((each) => each.status === button.value);
  if (!choice) return;
  $("dialog").hidden = isConfirmed || !choice.question;
  if ($("dialog").hidden) return link.send({ status: choice.status });
  askedChoice = choice;
  write($("question"), choice.question);
  write($("confirm"), choice.label);
  $("cancel").focus();
}

// A television is silent until someone presses its button, as a browser demands.
function switchSound() {
  $("sound").checked = switches.sound = !(switches.sound && audio);
  switches.save();
  allowSound();
  drawPartyFoot(partyOnShow);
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
