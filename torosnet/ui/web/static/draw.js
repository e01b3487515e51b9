// From the page's state to what it shows. The computer has already worked everything out.

import { drawBoards } from "./boards.js";
import { $, fill, make, write } from "./dom.js";
import { _ } from "./words.js";

const TITLE = document.title;

export function draw(state) {
  const { picture, isLinked } = state;
  const can = (action) => picture.actions.includes(action);
  Object.assign($("game").dataset, { tab: state.tab, role: picture.role, digits: picture.digits });
  $("game").classList.toggle("asked", isLinked && picture.is_asked);
  $("game").classList.toggle("unlinked", !isLinked);
  document.title = picture.is_asked ? `▶ ${TITLE}` : TITLE;
  drawHeader(picture);
  drawTabs(state, can);
  drawChat(picture, can);
  drawCaptions(state);
  drawControls(state, can);
  drawBoards(state);
}

function drawHeader({ scores: [first, second], stage }) {
  const score = first
    ? [
        make("bdi", "", first.name),
        make("b", "", `${first.wins} – ${second.wins}`),
        make("bdi", "", second.name),
      ]
    : [make("b", "", TITLE)];
  fill($("score"), score);
  write($("stage"), stage);
}

function drawTabs({ tab, hasUnread }, can) {
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-current", button.dataset.tab === tab);
  }
  $("notes-tab").disabled = !can("note");
  $("chat-tab").classList.toggle("unread", hasUnread);
}

function drawChat({ chat, has_team }, can) {
  fill(
    $("lines"),
    chat.map(({ name, text, is_ours, is_for_team }) => {
      const sender = is_for_team ? _("{name}, to the team", { name }) : name;
      return make("li", is_ours ? "ours" : "", make("small", "", sender), make("bdi", "", text));
    }),
  );
  $("chat-form").hidden = !can("chat");
  $("chat-form").classList.toggle("team", has_team);
  $("message").placeholder = has_team ? _("Message to your team") : _("Message");
  $("send-team").hidden = !has_team;
  write($("send-all"), has_team ? _("To everyone") : _("Send"));
}

function drawCaptions({ picture, isLinked, tab }) {
  const lost = _("The computer does not answer. Trying again…");
  write($("status"), isLinked ? picture.status : lost);
  const isWarned = tab === "more" || (tab === "board" && picture.is_warning_on_board);
  $("warning").hidden = !isWarned || !picture.warning.length;
  fill(
    $("warning-text"),
    picture.warning.map((sentence) => make("p", "", sentence)),
  );
  fill(
    $("outcome"),
    picture.outcome.map((sentence) => make("p", "", sentence)),
  );
  $("outcome").dataset.verdict = picture.verdict ?? "";
  for (const id of ["facts", "lobby"])
    fill(
      $(id),
      picture.facts.map((fact) => make("li", "", fact)),
    );
  $("lobby").hidden = picture.columns.length > 0;
}

function drawControls({ picture, draft, isLinked, isResting }, can) {
  const isSecret = can("secret");
  const hasTeam = picture.team.length > 0;
  const isWhole = draft.length === picture.digits;
  const offer = (id, isShown, isReady = true) => {
    $(id).hidden = !isShown;
    $(id).disabled = !isShown || !isReady || !isLinked || isResting;
  };
  $("trust").hidden = !isSecret || picture.outcome.length > 0;
  $("keypad").hidden = !isSecret && !can("propose");
  for (const key of $("keypad").querySelectorAll(".digit")) {
    // Dimmed keys would give a secret away to whoever sits nearby.
    key.classList.toggle("spent", !isSecret && !picture.draft.next.includes(key.value));
  }
  const typed = [...draft].map((digit) => (isSecret ? "•" : digit));
  fill(
    $("draft"),
    Array.from({ length: picture.digits }, (unused, i) => make("span", "", typed[i] ?? "")),
  );

  fill(
    $("proposals"),
    isSecret ? [] : picture.team.filter((member) => member.proposal).map(proposal),
  );
  offer("propose", hasTeam && can("propose") && !isSecret, isWhole);
  offer(
    "submit",
    !$("keypad").hidden && picture.role === "captain",
    isSecret ? isWhole || !draft : isWhole && can("guess"),
  );
  write(
    $("submit"),
    !isSecret ? _("Play") : draft ? _("Use this secret") : _("Draw a secret for me"),
  );
  $("propose").classList.toggle("primary", $("submit").hidden);
  for (const button of document.querySelectorAll("[data-do]"))
    offer(button.id, can(button.dataset.do));
  offer("finish", can("quit") && picture.verdict);
  offer("quit", can("quit") && !picture.verdict);
}

function proposal({ name, proposal: guess }) {
  const button = make("button", "", make("small", "", name), make("b", "", guess));
  button.value = guess;
  button.setAttribute("aria-label", _("Copy {guess}, which {name} proposes", { name, guess }));
  return button;
}
