// What only a party's television has: its code, its sounds, and text that fills the screen.

// Of the window's shorter side. Smaller text cannot be read from a sofa.
const SMALLEST_SIZE = 2;
const LARGEST_SIZES = { "party-play": 7, "party-table": 4.4 };
// Names are shortened only if that lets the text be this much larger.
const WORTH_SHORTENING = 1.2;

const [FEWEST_LEADERS, MOST_LEADERS] = [3, 16];

let televisionFittedFor = "";
let televisionRows = MOST_LEADERS;

function drawTelevision({ party, invitation, typed, door }, before) {
  drawCode($("code"), invitation);
  write($("scan"), !typed.length ? _("Scan this to check the evening.") : door || _("Scan this with your phone to play."));
  fillWithText($("typed"), "p", typed);
  fitTelevision();
  if (before) play(tuneFor(before, party));
}

function tuneFor(before, now) {
  const guests = ({ lobby }) => (lobby ? lobby.groups.reduce((sum, { guests }) => sum + guests.length, 0) : Infinity);
  if (now.podium && !before.podium) return TUNES.won;
  if (now.moment && now.moment.pairing !== (before.moment || {}).pairing) return TUNES.result;
  if (before.lobby && !now.lobby) return TUNES.turn;
  return guests(now) > guests(before) ? TUNES.chat : [];
}

// Nobody scrolls a television, so each panel's text is as large as lets all of it fit.
function fitTelevision() {
  if ($("party").hidden || $("party").dataset.device !== "television") return;
  const panels = Object.keys(LARGEST_SIZES).map($);
  const { party } = partyOnShow;
  const shape = [party.table.length, party.footnote, $("party-play").querySelectorAll("li, .effort, .group").length];
  const key = [panels.map((panel) => [panel.clientWidth, panel.clientHeight]), shape, Object.values($("party").dataset)].join();
  // While its shape stays the same a panel only shrinks, so that it does not jump with every attempt.
  const unfitted = key === televisionFittedFor ? panels.filter(isTooFull) : panels;
  televisionFittedFor = key;
  if (unfitted.includes($("party-table"))) fitRows(party);
  for (const panel of unfitted) {
    const [whole, brief] = [false, true].map((isBrief) => largestSize(panel, isBrief));
    const isBrief = whole < SMALLEST_SIZE || brief > WORTH_SHORTENING * whole;
    setSize(panel, Math.max(SMALLEST_SIZE, isBrief ? brief : whole), isBrief);
  }
}

// The table has as many of the leaders as can be read.
function fitRows(party) {
  setSize($("party-table"), SMALLEST_SIZE, true);
  for (televisionRows = MOST_LEADERS; televisionRows > FEWEST_LEADERS; televisionRows--) {
    drawTable(party, null, false);
    if (!overflows($("party-table"))) return;
  }
  drawTable(party, null, false);
}

// 0 if even the smallest is too large.
function largestSize(panel, isBrief) {
  let [fitting, low, high] = [0, SMALLEST_SIZE, LARGEST_SIZES[panel.id]];
  for (let step = 0; step < 7; step++) {
    const size = step ? (low + high) / 2 : low;
    setSize(panel, size, isBrief);
    if (!isTooFull(panel)) fitting = low = size;
    else if (step) high = size;
    else break;
  }
  return fitting;
}

function setSize(panel, size, isBrief) {
  panel.style.fontSize = `${size}vmin`;
  panel.classList.toggle("brief", isBrief);
}

const linesOf = (text) => text.offsetHeight / parseFloat(getComputedStyle(text).fontSize);

const isTooFull = (panel) =>
  overflows(panel) ||
  [...panel.querySelectorAll("#standings bdi")].some((name) => linesOf(name) > 2.6) ||
  [...panel.querySelectorAll("bdi, h2, p, .attempt, .latest, .step, .example")].some((each) => each.scrollWidth > each.clientWidth + 1);
