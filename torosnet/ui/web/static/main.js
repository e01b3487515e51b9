// The page's state, and what each tap, key and message does to it.

import { $, make, scrollToEnd, write } from "./dom.js";
import { draw } from "./draw.js";
import { label, questions } from "./labels.js";
import { Link } from "./link.js";
import { drawNotes } from "./notes.js";
import { _, language } from "./words.js";

// The second half of a double tap must not land on whatever button comes next.
const REST_MS = 400;
const NOTICE_MS = 5000;
const PEEK_MS = 5000;

const state = {
  picture: null,
  isLinked: false,
  isResting: false,
  hasUnread: false,
  tab: "board",
  draft: "",
  peeked: null,
};
const link = new Link(
  { token: location.hash.slice(1), language },
  { onPicture, onRefusal, onLoss },
);
const timers = {};

const can = (action) => state.picture?.actions.includes(action);

function change(changes) {
  Object.assign(state, changes);
  if (!state.picture) return;
  draw(state);
  drawNotes(state, (note) => link.send(note));
}

function later(name, delay, work) {
  clearTimeout(timers[name]);
  timers[name] = setTimeout(work, delay);
}

function onPicture(picture) {
  const before = state.picture;
  const step = (shown) =>
    [shown.match, shown.round, shown.actions.includes("secret"), shown.verdict].join();
  const isNewStep = !before || step(before) !== step(picture);
  $("gate").hidden = true;
  $("game").hidden = false;
  const isWriting =
    state.tab === "chat" && ($("message").value || document.activeElement === $("message"));
  if (isNewStep) {
    Object.assign(state, { draft: "", peeked: null, tab: isWriting ? "chat" : "board" });
  }
  if (isNewStep || !state.isLinked) {
    link.send({ draft: state.draft });
  } else if (picture.draft.typed === state.draft && picture.draft.objection) {
    toast(picture.draft.objection);
    speak(picture.draft.objection);
    setDraft(picture.draft.kept);
  }
  if (picture.secret) {
    state.peeked = picture.secret;
    later("peek", PEEK_MS, () => change({ peeked: null }));
  }
  picture.notices.forEach(announce);
  change({ picture, isLinked: true });
  const isNewlyAsked = picture.is_asked && !before?.is_asked;
  if (isNewlyAsked && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
}

function onRefusal({ refused, message }) {
  const needsName = ["name_needed", "bad_name"].includes(refused);
  $("game").hidden = true;
  $("gate").hidden = false;
  $("name-form").hidden = !needsName;
  $("retry").hidden = !["replaced", "team_full"].includes(refused);
  write($("retry"), refused === "replaced" ? _("Use it here") : _("Try again"));
  write($("gate-message"), message);
  state.isLinked = false;
  if (needsName) $("name").focus();
}

function onLoss() {
  write($("gate-message"), _("The computer does not answer. Trying again…"));
  change({ isLinked: false });
}

function announce({ event, text, is_shown }) {
  speak(text);
  if (event === "chat" && state.tab === "chat") return;
  if (is_shown) toast(text);
  state.hasUnread ||= event === "chat";
}

function toast(text) {
  write($("toast"), text);
  later("toast", NOTICE_MS, () => write($("toast"), ""));
}

function speak(text) {
  $("spoken").append(make("p", "", text));
  later("spoken", NOTICE_MS, () => $("spoken").replaceChildren());
}

function setDraft(draft) {
  link.send({ draft });
  change({ draft, isResting: false });
}

function type(digit) {
  toast("");
  if (!$("keypad").hidden && state.draft.length < state.picture.digits)
    setDraft(state.draft + digit);
}

function act(action) {
  link.send(action);
  change({ isResting: true });
  later("rest", REST_MS, () => change({ isResting: false }));
}

function putForward(action) {
  const { draft, picture } = state;
  setDraft("");
  if (action === "secret") act({ do: action, secret: draft || null });
  else act({ do: action, guess: draft, attempt: picture.columns[0].rows.length + 1 });
}

function showTab(tab) {
  toast("");
  change({ tab, hasUnread: state.hasUnread && tab !== "chat" });
}

function onKey({ key, target, ctrlKey, metaKey, altKey }) {
  if (!state.picture || state.tab !== "board" || ctrlKey || metaKey || altKey) return false;
  if (key.length === 1 && "0123456789".includes(key)) {
    // Or Enter would press again whichever button was last used.
    if (target.matches("button")) target.blur();
    type(key);
  } else if (key === "Backspace") $("erase").click();
  else if (key === "Enter" && !target.matches("button"))
    $($("propose").hidden ? "submit" : "propose").click();
  else return false;
  return true;
}

for (const digit of "1234567890") {
  const key = Object.assign(make("button", "digit", digit), {
    value: digit,
    onclick: () => type(digit),
  });
  $("keypad").append(key);
}
for (const button of document.querySelectorAll("[data-do]")) {
  button.onclick = () => {
    if (button.id in questions && !confirm(questions[button.id])) return;
    act({ do: button.dataset.do });
    showTab("board");
  };
}
for (const button of document.querySelectorAll("nav button"))
  button.onclick = () => showTab(button.dataset.tab);
$("erase").onclick = () => setDraft(state.draft.slice(0, -1));
$("submit").onclick = () => putForward(can("secret") ? "secret" : "guess");
$("propose").onclick = () => putForward("propose");
$("proposals").onclick = ({ target }) => setDraft(target.closest("button")?.value ?? state.draft);
$("peek").onclick = () => (state.peeked ? change({ peeked: null }) : link.send({ do: "peek" }));
$("supposing").onchange = () => change({});
$("toast").onclick = () => toast("");
$("retry").onclick = () => link.dial();
$("name-form").onsubmit = (event) => {
  event.preventDefault();
  link.hello.name = $("name").value;
  link.dial();
};
$("chat-form").onsubmit = (event) => {
  event.preventDefault();
  if (!state.isLinked) return;
  const to = state.picture.has_team && event.submitter !== $("send-all") ? "team" : "all";
  link.send({ do: "chat", text: $("message").value, to });
  $("message").value = "";
};
addEventListener("keydown", (event) => !$("game").hidden && onKey(event) && event.preventDefault());
const resizes = new ResizeObserver((lists) => lists.forEach(({ target }) => scrollToEnd(target)));
for (const list of document.querySelectorAll("ol")) resizes.observe(list);
// Scanning a new code may change only the token, which loads nothing.
addEventListener("hashchange", () => location.reload());

label();
link.dial();
