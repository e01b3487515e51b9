// What each tap and each key does.

// The second half of a double tap must not land on whatever button comes next.
const DOUBLE_TAP_MS = 400;
const LONGEST_DRAFT = 16;

let lastTap = { time: -Infinity };

function setDigits(digits) {
  memory.digits = digits;
  page.objection = "";
  refresh();
}

function type(digit) {
  const draft = typedDraft(page.state);
  // Until the computer has seen these digits, one of them may yet be refused.
  const isUnchecked = page.isLinked && draft.typed !== memory.digits;
  const room = isUnchecked ? LONGEST_DRAFT : draft.length;
  if (isTyping(page.state) && memory.digits.length < room) setDigits(memory.digits + digit);
}

function enterDraft(action) {
  const { step } = page.state;
  const { digits } = memory;
  if (!isTyping(page.state) || (action !== "secret" && !digits)) return;
  if (action === "secret") {
    outbox.add(step, [{ do: action, secret: digits || null }]);
  } else if (action === "answer") {
    const [bulls, cows] = [...digits].map(Number);
    if (digits.length < 2) return;
    act(action, { bulls, cows });
  } else {
    dropUnsentGuess();
    outbox.add(step, [{ do: action, guess: digits }]);
  }
  setDigits("");
}

// Says whether there was a guess that had never left this page.
function dropUnsentGuess() {
  const unsent = unsentGuess(page.state);
  outbox.remove((input) => input === unsent && !input.run);
  return Boolean(unsent) && !unsent.run;
}

function act(action, more) {
  const { fields } = controlFor(page.state, action) || {};
  outbox.add(page.state.step, [Object.assign({ do: action }, fields, more)]);
  if (memory.tab === "more") memory.tab = "board";
  refresh();
}

function press(action, opener) {
  const control = controlFor(page.state, action);
  if (!control) return;
  if (control.place === "draft") return enterDraft(action);
  // The advice tells of the draft for as long as it is a whole guess.
  if (action === "hint" && memory.digits.length >= page.state.draft.length) memory.digits = "";
  if (!control.question) return act(action);
  page.asking = { action, opener, step: page.state.step };
  refresh();
}

function closeDialog() {
  page.asking.action = null;
  refresh();
}

// A page on plain HTTP has no clipboard API, but it may copy what is selected.
function copy(text) {
  const field = Object.assign(make("textarea", "unseen"), { value: text, readOnly: true });
  document.body.append(field);
  field.select();
  field.setSelectionRange(0, text.length);
  toast(document.execCommand("copy") ? _("Copied.") : _("Hold a finger on the line to copy it."));
  field.remove();
}

function isSecondTap({ timeStamp, clientX, clientY, detail }) {
  const isNear = Math.hypot(clientX - lastTap.x, clientY - lastTap.y) < 24;
  if (detail && isNear && timeStamp - lastTap.time < DOUBLE_TAP_MS) return true;
  lastTap = { time: timeStamp, x: clientX, y: clientY };
  return false;
}

function onClick(event) {
  const button = event.target.closest("button");
  if (button && onRemoteButton(button, event)) return;
  if (button && button.name === "proof") return showProof();
  if (button && button.name === "copy") return copy(page.state.ending.share);
  if (button && button.name === "correct") return act("correct", { attempt: Number(button.value) });
  if (button && button.name === "review") return showReview();
  if (button && button.name === "practise") return link.send({ practise: true });
  if (button && !$("party").hidden) return onPartyButton(button);
  if (!button || !page.state) return;
  const { action, tab, digit, place } = button.dataset;
  if (action || button.id === "confirm") {
    if (action !== "hint" && isSecondTap(event)) return;
    if (action) return press(action, button);
    const confirmed = page.asking.action;
    closeDialog();
    return act(confirmed);
  }
  lastTap = { time: -Infinity };
  if (tab) {
    memory.tab = tab;
    toast("");
    refresh();
    showLatestChat();
  } else if (digit) {
    tapNote(page.state, Number(digit), Number(place));
    refresh();
  } else if (button.id === "undo") {
    const guess = button.parentNode.querySelector(".guess").textContent;
    if (!dropUnsentGuess()) act("take_back");
    setDigits(memory.digits || guess);
  } else if (button.parentNode === $("digits")) type(button.value);
  else if (button.parentNode === $("proposals")) setDigits(button.value);
}

// Says whether the key was used.
function onKey({ key, target, repeat, ctrlKey, metaKey, altKey }) {
  lastTap = { time: -Infinity };
  if (key === "Escape") {
    closeProof();
    $("review").hidden = true;
  }
  if (page.asking) {
    if (key === "Escape") closeDialog();
    if (key === "Tab") $(target === $("cancel") ? "confirm" : "cancel").focus();
    return key === "Escape" || key === "Tab";
  }
  if ($("game").hidden || !$("remote").hidden || memory.tab !== "board" || ctrlKey || metaKey || altKey) return false;
  const isOnButton = Boolean(target.closest("button"));
  if (/^[0-9]$/.test(key)) {
    // Or Enter would press again whichever button was last used.
    if (isOnButton) target.blur();
    type(key);
  } else if (key === "h") press("hint");
  else if (key === "Backspace") $("erase").click();
  else if (key === "Enter" && !isOnButton) {
    if ($("submit") && !repeat) enterDraft($("submit").dataset.action);
  } else return false;
  return true;
}
