// The pencil notes: a column for each digit, and a line for each place.

function drawNotes({ state }) {
  if (memory.tab !== "notes") return;
  const names = { none: _("no mark"), no: _("no"), maybe: _("maybe"), yes: _("yes") };
  const places = range(state.draft.length).map((i) => i + 1);
  const shape = `${places} ${state.draft.symbols}`;
  if ($("notes").dataset.shape !== shape) buildNotes(places, state.draft);
  $("notes").dataset.shape = shape;
  const marks = state.notes.map((digit) => [...digit.marks]);
  for (const { actions } of unsentNotes(state)) {
    for (const { digit, place, mark } of actions) marks[digit][place - 1] = mark;
  }
  for (const cell of $("notes").querySelectorAll(".cell")) {
    const { digit, place } = cell.dataset;
    const mark = (cell.dataset.mark = marks[digit][place - 1]);
    write(cell, state.signs[mark]);
    const slots = { digit, place, mark: names[mark] };
    cell.setAttribute("aria-label", _("{digit} in place {place}: {mark}", slots));
  }
}

function buildNotes(places, draft) {
  const digits = range(draft.symbols.length);
  $("notes").style.setProperty("--symbols", digits.length);
  const button = (className, digit, place) => {
    const made = make("button", className, place ? "" : drawnDigit(draft, digit));
    Object.assign(made.dataset, { digit, place });
    if (!place) made.setAttribute("aria-label", _("Cross out every {digit}", { digit }));
    return made;
  };
  const line = (label, className, place) =>
    make("div", "", make("small", "", label), ...digits.map((n) => button(className, n, place)));
  const lines = places.map((place) => line(_("#{place}", { place }), "cell", place));
  fill($("notes"), [line("", "head", 0), ...lines]);
}

function unsentNotes(state) {
  return outbox.waiting("note").filter(({ step }) => isSameRound(step, state.step));
}

// Place 0 is the digit itself. The computer lists what each further tap gives, so that taps
// count even before it has heard of the last.
function tapNote(state, digit, place) {
  const target = `${digit} ${place}`;
  const earlier = unsentNotes(state).filter((input) => input.target === target);
  const taps = state.notes[digit].taps[place];
  const last = earlier.length ? taps.indexOf(earlier.pop().actions[0].mark) : -1;
  const mark = taps[(last + 1) % taps.length];
  const places = place ? [place] : range(state.draft.length).map((i) => i + 1);
  const notes = places.map((each) => ({ do: "note", digit, place: each, mark }));
  outbox.add(state.step, notes, { target });
}
