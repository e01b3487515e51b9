// The size at which the boards' rows are drawn: as large as the room allows.

const SMALLEST_TEXT = 12;
const MOST_COLUMNS = 5;
// Rows stop growing once there is room for this many.
const FEWEST_ROWS = 6;

let fittedFor = "";

function fitBoards({ state }) {
  const areas = BOARD_IDS.map((id) => $(id).querySelector(".rows"));
  const counts = areas.map((area) => area.firstElementChild.children.length);
  const sizes = areas.map((area) => [area.offsetWidth, area.offsetHeight]);
  const isSpectator = state.role === "spectator";
  const wantsLegend = !isSpectator && !state.ending && $("board-warning").hidden;
  // Nothing is moved under a reader who has scrolled, unless the boards have changed.
  const key = [sizes, counts, state.draft.length, state.step.match, wantsLegend].join();
  if (key === fittedFor || !areas[0].offsetWidth) return;
  fittedFor = key;
  $("legend").hidden = true;
  const isSideBySide = sizes[0][1] === sizes[1][1];
  areas.forEach((area, i) => {
    const count = isSpectator || isSideBySide ? Math.max(...counts) : counts[i];
    // Nobody scrolls a television, so its rows go into as many columns as it takes.
    const options = isSpectator ? wholeRoundOptions(area, count, state.draft.length) : [];
    if (!options.some((option) => fitsWith(area, option))) {
      setRows(area, scrollingOption(area, count, state.draft.length));
    }
  });
  // The legend has whatever room the attempts have not taken yet.
  $("legend").hidden = !wantsLegend;
  if (overflows(areas[0])) $("legend").hidden = true;
  areas.forEach(showLatest);
}

// The largest text for a row of this width, as the style sheet lays it out. The answer has a
// width of its own once its text is at the smallest.
function sizeForWidth(width, digits) {
  return Math.min(width / (5.2 + 2.5 * digits), (width - 48) / (2.4 + 2.5 * digits));
}

function scrollingOption(area, count, digits) {
  const share = area.offsetHeight / Math.max(count, FEWEST_ROWS);
  const largest = Math.min(sizeForWidth(area.offsetWidth, digits), Math.max(18, share / 1.8));
  const size = Math.max(SMALLEST_TEXT, largest);
  return { size, height: Math.max(28, size * 1.8, Math.min(share - 1, size * 2.5)) };
}

// Ways to show every row, the best first. Bare rows have no drawings, and are the last resort.
function wholeRoundOptions(area, count, digits) {
  const options = [];
  const legible = Math.max(SMALLEST_TEXT, Math.min(innerWidth, innerHeight) * 0.021);
  for (const isBare of [false, true]) {
    for (let columns = 1; columns <= MOST_COLUMNS; columns++) {
      const rows = Math.max(FEWEST_ROWS, Math.ceil(count / columns));
      const [width, share] = [area.offsetWidth / columns, (area.offsetHeight - 4) / rows];
      const largest = isBare
        ? Math.min(width / (5.6 + 0.75 * digits), share / 1.35)
        : Math.min(sizeForWidth(width, digits), share / 1.6);
      // A lie makes its row taller, so there are smaller ways too.
      for (const scale of [1, 0.9, 0.8]) {
        const size = largest * scale;
        const height = Math.min(share * scale, size * 2.2);
        const isGood = size >= (isBare ? SMALLEST_TEXT : legible);
        if (isGood) options.push({ size, height, columns, rows, isBare });
      }
    }
  }
  return options.sort((one, other) => one.isBare - other.isBare || other.size - one.size);
}

const overflows = (area) =>
  area.scrollHeight > area.clientHeight || area.scrollWidth > area.clientWidth;

function fitsWith(area, option) {
  setRows(area, option);
  return !overflows(area);
}

function setRows(area, { size, height, columns = 1, rows, isBare = false }) {
  const small = Math.max(SMALLEST_TEXT, size * (rows ? 0.8 : 0.62));
  for (const [name, pixels] of Object.entries({ size, small, height })) {
    area.style.setProperty(`--${name}`, `${Math.floor(pixels)}px`);
  }
  area.style.setProperty("--columns", columns);
  area.style.setProperty("--rows", rows || 1);
  area.classList.toggle("whole", Boolean(rows));
  area.classList.toggle("bare", isBare);
}

// Scrolls to the first lie, or else to the latest row.
function showLatest(area) {
  const row = area.querySelector(".lied");
  const hasRows = area.querySelector("li");
  area.scrollTop = row ? row.offsetTop - 4 : hasRows ? area.scrollHeight : 0;
  area.scrollLeft = row ? row.offsetLeft - 8 : area.scrollWidth;
}
