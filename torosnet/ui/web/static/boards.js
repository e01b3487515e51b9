// The two boards.

const BOARD_IDS = ["first", "second"];
const drawnRows = [];
let shownAdvice = "";

function animal(kind) {
  return document.importNode($(`${kind}-drawing`).content.firstElementChild, true);
}

function drawBoards(page) {
  const { state } = page;
  $("boards").hidden = !state.boards.length;
  $("second").classList.toggle("strip", state.role !== "spectator");
  $("second").hidden = state.boards.length < 2;
  $("boards").classList.toggle("alone", state.boards.length < 2);
  const { draft } = state;
  drawPlacard(state);
  drawLegend(draft);
  const peek = controlFor(state, "peek");
  state.boards.forEach((board, i) => {
    const section = $(BOARD_IDS[i]);
    section.classList.toggle("on-turn", board.is_on_turn);
    write(section.querySelector("h2"), board.is_ours && board.count ? `${board.title} · ${board.count}` : board.title);
    section.querySelector(".rows").setAttribute("aria-label", board.title);
    const secret = section.querySelector("p.secret");
    secret.hidden = !board.secret;
    drawSecret(secret, board.secret_label, board.secret, draft);
    const unsent = board.is_ours && unsentGuess(state);
    const pending = unsent ? unsent.actions[0].guess.slice(0, state.draft.length) : board.pending;
    const canUndo = unsent ? !unsent.run : page.isLinked && controlFor(state, "take_back");
    // Rows are the slowest part to draw, and most keys change none of them.
    const key = JSON.stringify([board, pending, canUndo, draft.length, draft.symbols]);
    if (key === drawnRows[i]) return;
    drawnRows[i] = key;
    const rows = board.rows.map((row) => answeredRow(row, draft));
    if (pending) rows.push(pendingRow(rows.length + 1, pending, board.is_ours && canUndo, draft));
    if (board.result) rows.push(make("li", board.is_cracked ? "result good" : "result", board.result));
    fill(section.querySelector("ol"), rows);
  });
  $("peek").hidden = !peek || Boolean(state.boards[1].secret);
  $("peek").disabled = !page.isLinked;
  if (peek) drawSecret($("peek"), page.peeked ? _("Hide") : peek.label, page.peeked, draft);
  const isEmpty = !$("first").querySelector("li") && state.role !== "spectator";
  $("board-warning").hidden = !isEmpty || !state.key_warning.length;
}

function drawPlacard({ placard, draft }) {
  const { guess, answer } = placard || {};
  const counts = answer ? [make("span", "", make("b", "bull", answer.slice(0, 2)), make("b", "cow", answer.slice(2)))] : [];
  $("boards").classList.toggle("paper", Boolean(placard));
  $("placard").style.setProperty("--letters", answer ? 4 : draft.length * (draft.symbols[0] === "0" ? 1 : 1.8));
  fill($("placard"), placard ? [make("span", "", ...drawnNumber(draft, guess)), ...counts] : []);
}

// The latest guess that was entered for this attempt, if the computer does not have it yet.
function unsentGuess(state) {
  const waiting = outbox.waiting("guess", "propose");
  return waiting.filter(({ step }) => isSameStep(step, state.step)).pop();
}

function drawSecret(element, label, secret, draft) {
  write(element.firstElementChild, label);
  writeNumber(element.lastElementChild, draft, secret);
}

function numbered(className, number, guess, draft, marks = "") {
  const tiles = drawnNumber(draft, guess).map((digit, i) => make("span", { n: "new", k: "known" }[marks[i]], digit));
  return make("li", className, make("small", "number", number), make("b", "guess", ...tiles));
}

function drawnAnswer(bulls, cows, length) {
  const animals = [...range(bulls).fill("bull"), ...range(cows).fill("cow")].map(animal);
  return [...animals, ...range(Math.max(0, length - animals.length)).map(() => make("i"))];
}

function answeredRow({ number, guess, answer, bulls, cows, lie, supposed, fits, marks, can_correct }, draft) {
  const { length } = draft;
  const row = numbered(lie ? "row lied" : bulls === length ? "row cracked" : marks ? "row cited" : "row", number, guess, draft, marks);
  row.append(make("span", "animals", ...drawnAnswer(bulls, cows, length)), make(can_correct ? "button" : "span", "answer", answer));
  if (can_correct) Object.assign(row.lastChild, { name: "correct", value: number, title: _("Correct this answer") });
  // Everything before this stays the same while a draft is typed.
  if (supposed) {
    const check = make("span", fits ? "supposed fits" : "supposed", `${fits ? "✓" : "✗"}${supposed}`);
    check.setAttribute("role", "img");
    check.setAttribute(
      "aria-label",
      fits
        ? _("Your draft fits this answer.")
        : _("Your draft would give {answer}.", { answer: supposed }),
    );
    row.append(check);
  }
  if (lie) row.append(make("strong", "lie", lie));
  return row;
}

function pendingRow(number, guess, isUndoable, draft) {
  const row = numbered("pending", number, guess, draft);
  const undo = Object.assign(make("button", "", _("Undo")), { id: "undo" });
  row.append(isUndoable ? undo : make("span", "dots", "…"));
  return row;
}

// Each step of a hint scrolls to its attempts once, so that the reader can scroll away.
function showCitedRows({ advice }) {
  const area = $("first").querySelector(".rows");
  const row = area.querySelector(".cited");
  if (row && shownAdvice !== advice.text) area.scrollTop = row.offsetTop;
  shownAdvice = advice.text;
}

// Animates the rows that have just been answered.
function showNewAnswers(before, now) {
  now.boards.forEach((board, i) => {
    const count = before.boards[i] ? before.boards[i].rows.length : -1;
    const row = board.rows.length === count + 1 && $(BOARD_IDS[i]).querySelectorAll(".row")[count];
    if (!row || !row.animate || !wantsMotion()) return;
    row.querySelectorAll(".animal").forEach((drawing, n) => {
      const sizes = { transform: ["scale(0)", "scale(1.35)", "scale(1)"] };
      drawing.animate(sizes, { duration: 320, delay: n * BEAT * 1000, fill: "backwards" });
    });
  });
}

function drawLegend({ symbols }) {
  if ($("legend").dataset.symbols === symbols) return;
  $("legend").dataset.symbols = symbols;
  const hasPegs = symbols[0] !== "0";
  const entry = (kind, title, text) =>
    make("p", "", animal(kind), make("span", "", make("b", kind, title), text));
  for (const id of ["legend", "more-legend"]) {
    fill($(id), [
      entry("bull", _("Toro (T)"), hasPegs ? _("A right peg in the right place.") : _("Right, and in its place.")),
      entry("cow", _("Vaca (V)"), hasPegs ? _("A right peg in another place.") : _("Right, but in another place.")),
    ]);
  }
}
