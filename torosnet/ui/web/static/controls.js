// The keypad, a button for each control that the computer offers, and the dialog that confirms one.

const controlsOf = (state) => Object.values(state.controls);
const controlFor = (state, action) => controlsOf(state).find((each) => each.action === action);

function controlButton(page, control, className) {
  const button = make("button", className, control.label);
  button.dataset.action = control.action;
  // A number can wait for the link. Anything else is decided on how the match stands now.
  button.disabled = !page.isLinked && control.place !== "draft";
  return button;
}

function drawControls(page) {
  const { state } = page;
  const placed = (place) => controlsOf(state).filter((each) => (each.place || "menu") === place);
  const buttons = (controls, primary) =>
    controls.map((each) => controlButton(page, each, primary.includes(each) ? "primary" : ""));
  const entering = buttons(placed("draft"), placed("draft").slice(0, 1));
  if (entering.length) entering[0].id = "submit";
  fill($("enter"), entering);
  // At the end little is left to do, so all of it is in sight.
  const inSight = [...(state.ending ? placed("menu") : []), ...placed("main")];
  const reading = [state.can_review && (page.isLinked || review.hasCome) && reviewButton(), state.proof && proofButton()].filter(Boolean);
  if (state.ending && state.ending.share) reading.push(Object.assign(make("button", "", _("Copy")), { name: "copy" }));
  fill($("actions"), [...buttons(inSight, placed("main")), ...reading]);
  fill($("hint"), state.farewell ? [] : buttons(placed("advice"), []));
  fill($("menu"), buttons([...placed("advice").filter((each) => each.question), ...placed("menu")], []));
  for (const id of ["warning", "board-warning"]) {
    const trust = buttons(controlsOf(state).filter((each) => each.action === "trust"), []);
    fill($(id), [...state.key_warning.map((sentence) => make("p", "", sentence)), ...trust]);
  }
  $("more-tab").classList.toggle("warned", state.key_warning.length > 0);
  drawKeypad(page);
  drawDialog(page);
}

function isTyping({ draft, step }) {
  const hasSentSecret = outbox.waiting("secret").some((input) => isSameRound(input.step, step));
  return draft.is_wanted && !(draft.is_secret && hasSentSecret);
}

// An answer is typed as two digits, on keys of its own.
const typedDraft = ({ draft }) => (draft.counts ? Object.assign({}, draft, { symbols: draft.counts, length: 2 }) : draft);

function drawKeypad({ state }) {
  const draft = typedDraft(state);
  $("draft").classList.toggle("counts", Boolean(draft.counts));
  $("keypad").hidden = !draft.is_wanted;
  // A secret has been entered, and is on its way.
  const isHeld = !isTyping(state);
  $("keypad").classList.toggle("held", isHeld);
  const isChecked = !draft.is_secret && draft.typed === memory.digits;
  if ($("digits").dataset.symbols !== draft.symbols) buildKeys(draft);
  for (const key of $("digits").children) {
    const isSpent = isChecked && draft.next !== "" && !draft.next.includes(key.value);
    key.classList.toggle("spent", isSpent);
  }
  const slots = range(draft.length).map((i) => {
    const digit = isHeld || memory.digits[i];
    if (!digit) return make("span", i === memory.digits.length ? "next" : "");
    return make("span", "filled", draft.is_secret || isHeld ? "•" : drawnDigit(draft, digit));
  });
  fill($("draft"), slots);
  fill($("proposals"), draft.is_secret ? [] : state.proposals.map((each) => proposalButton(each, draft)));
}

// All ten digits stand as on a keyboard. Fewer start from 0.
function buildKeys(draft) {
  const values = draft.symbols === "0123456789" ? [..."1234567890"] : range(draft.symbols.length);
  const key = (value) => Object.assign(make("button", "", drawnDigit(draft, value)), { value });
  $("digits").dataset.symbols = draft.symbols;
  $("digits").style.setProperty("--keys", Math.ceil(values.length / 2));
  fill($("digits"), values.map(key));
}

function proposalButton({ name, guess }, draft) {
  const button = make("button", "", make("small", "", name), " ", make("b", "", ...drawnNumber(draft, guess)));
  button.value = guess;
  button.title = _("Copy {guess}, which {name} proposes", { name, guess });
  return button;
}

// The question follows the match while it is open, and goes if its action is no longer on offer.
function drawDialog(page) {
  const { asking, state } = page;
  const isCurrent = asking && page.isLinked && isSameRound(asking.step, state.step);
  const control = isCurrent && controlFor(state, asking.action);
  const wasOpen = !$("dialog").hidden;
  if (!control) page.asking = null;
  $("dialog").hidden = !control;
  if (control) {
    write($("question"), control.question);
    write($("confirm"), control.label);
  }
  if (control && !wasOpen) $("cancel").focus();
  if (!control && wasOpen && asking) asking.opener.focus();
}
