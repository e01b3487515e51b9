// The pencil notes: a tap changes one mark, and a tap on a digit crosses out its whole row.

import { $, make, write } from "./dom.js";
import { _ } from "./words.js";

const SIGNS = { none: "", no: "✗", maybe: "?", yes: "✓" };
const NEXT = { none: "no", no: "maybe", maybe: "yes", yes: "none" };
const NAMES = { none: _("no mark"), no: _("no"), maybe: _("maybe"), yes: _("yes") };
const range = (length) => [...Array(length).keys()];

let rows = [];

export function drawNotes({ picture }, send) {
  if (rows[0]?.length !== picture.digits) build(picture.digits, send);
  rows.forEach((cells, digit) =>
    cells.forEach((cell, i) => {
      const place = i + 1;
      const mark =
        picture.notes.find((note) => note.digit === digit && note.place === place)?.mark ?? "none";
      cell.dataset.mark = mark;
      write(cell, SIGNS[mark]);
      cell.setAttribute(
        "aria-label",
        _("{digit} in place {place}: {mark}", { digit, place, mark: NAMES[mark] }),
      );
    }),
  );
}

function build(places, send) {
  const note = (digit, i, mark) => send({ do: "note", digit, place: i + 1, mark });
  rows = range(10).map((digit) =>
    range(places).map((i) => {
      const cell = make("button");
      cell.onclick = () => note(digit, i, NEXT[cell.dataset.mark]);
      return cell;
    }),
  );
  const lines = rows.map((cells, digit) => {
    const head = make("button", "digit", digit);
    head.setAttribute("aria-label", _("Cross out every {digit}", { digit }));
    head.onclick = () => {
      const mark = cells.every((cell) => cell.dataset.mark === "no") ? "none" : "no";
      cells.forEach((cell, i) => note(digit, i, mark));
    };
    return make("div", "", head, ...cells);
  });
  const heads = range(places).map((i) => make("small", "", _("#{place}", { place: i + 1 })));
  $("notes").replaceChildren(make("div", "", make("small"), ...heads), ...lines);
}
