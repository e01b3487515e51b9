// The two columns of attempts.

import { $, fill, make, write } from "./dom.js";
import { _ } from "./words.js";

export function drawBoards({ picture, peeked }) {
  const canPeek = picture.actions.includes("peek");
  $("boards").hidden = !picture.columns.length;
  picture.columns.forEach((column, i) => {
    const section = $(["first", "second"][i]);
    const isPeekable = canPeek && i === 1;
    const target = section.querySelector("p");
    section.classList.toggle("on-turn", column.is_on_turn);
    write(section.querySelector("h2"), column.title);
    section.querySelector("ol").setAttribute("aria-label", column.title);
    target.hidden = isPeekable;
    drawTarget(target, column.target, column.secret, picture.digits);
    const state = column.state ? [make("li", "state", column.state)] : [];
    fill(section.querySelector("ol"), [...column.rows.map(row), ...state]);
  });
  const isSupposing = $("supposing").checked && picture.columns[0]?.rows[0]?.supposed;
  write($("supposition"), isSupposing ? _("if {draft}", { draft: picture.draft.kept }) : "");
  $("peek").hidden = !canPeek;
  drawTarget($("peek"), peeked ? _("Hide my secret") : _("See my secret"), peeked, picture.digits);
}

function drawTarget(target, caption, secret, digits) {
  write(target.firstElementChild, caption);
  write(target.lastElementChild, secret ?? "•".repeat(digits));
  target.lastElementChild.setAttribute("aria-hidden", !secret);
}

function row({ guess, answer, supposed, fits, lie }, i) {
  const item = make("li", "row", make("small", "", i + 1), make("b", "", guess), marks(answer));
  if (supposed && $("supposing").checked) {
    const sign = make("span", "", fits ? "✓" : "✗");
    sign.setAttribute("role", "img");
    sign.setAttribute("aria-label", fits ? _("fits") : _("does not fit"));
    item.append(make("span", fits ? "supposed fits" : "supposed", supposed, sign));
  }
  if (lie) item.append(make("strong", "lie", lie));
  return item;
}

function marks(answer) {
  if (!answer) return make("span", "answer", "…");
  const [bulls, cows] = [answer.slice(0, 2), answer.slice(2)];
  const mark = (text, kind) => make("span", text.startsWith("0") ? "none" : kind, text);
  return make("span", "answer", mark(bulls, "bulls"), mark(cows, "cows"));
}
