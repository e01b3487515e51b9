// The page's state, what each message from the computer does to it, and the page's start.

const PEEK_MS = 5000;
// The computer usually answers sooner, and a screen that only flashes by would delay its answer.
const SAY_CONNECTING_AFTER_MS = 500;
// A phone whose computer has gone must not stay lit all night.
const LIT_WITHOUT_LINK_MS = 120000;

// `state` is that of a match, and `between` is that of any other screen.
const page = { state: null, between: null, isLinked: false, peeked: null, objection: "", asking: null };
const link = new Link(
  {
    token: TOKEN,
    language,
    browser: owner.browser,
    is_television: /^\/tv/i.test(location.pathname),
    remote: owner.remote,
    only_runs: memory.onlyRuns,
  },
  { onOpen, onState, onReview, onDownload, onRefusal, onStranger, onLoss },
);
// What the present connection has been told of the draft, and of the result on show.
let told = {};

// Called after every change: sends what is new, stores it, and draws.
function refresh() {
  const { state, between } = page;
  if (between && between.scanned) onScannedProof(between.scanned);
  if (between && between.closing) {
    if (needsLastReview(between)) tellOnce({ review: between.last_match });
    else if (hasLatestProof() && !document.hidden) tellOnce({ saw_end_of: between.closing });
  }
  if (!state) return;
  if (page.isLinked) {
    outbox.send(link, state.run);
    // A new draft begins with no digits.
    if (tellOnce({ draft: { purpose: memory.purpose, shows_what_if: switches.whatIf } })) delete told.digits;
    tellOnce({ digits: memory.digits });
    if (needsReview(state)) tellOnce({ review: state.step.match });
    // The computer stays until it hears this, so the page takes its copies first.
    const isUnasked = state.proof && !downloads.has(state.proof.id);
    const hasAll = (isUnasked || hasLatestProof()) && !needsReview(state);
    if (state.ending && hasAll && !document.hidden) tellOnce({ saw_end_of: state.step.match });
    if (state.farewell && hasAll && !(state.ending && document.hidden)) hangUp(state);
  }
  draw(page);
  memory.save();
}

// Says whether the message was news.
function tellOnce(message) {
  const [kind, text] = [Object.keys(message)[0], JSON.stringify(message)];
  if (told[kind] === text) return false;
  link.send(message);
  told[kind] = text;
  return true;
}

function onOpen() {
  told = {};
  askForReview();
  resumeDownloads();
}

function onState(state) {
  if (state.role) onMatch(state);
  else onOtherScreen(state);
  drawRemote(state.remote, true);
}

function onMatch(state) {
  const before = page.state;
  // A name is given once. At the next party the page asks before it enters.
  if (state.in_party) delete link.hello.name;
  // Each match of a party is a new run, on the same connection.
  if (!page.isLinked || before.run !== state.run) {
    told = {};
    outbox.sent.clear();
  }
  Object.assign(page, { state, between: null, isLinked: true });
  keepScreenOn(!state.farewell);
  show("game");
  followReview(state.step.match, Boolean(state.ending));
  // A proof that is open must not hide a match that has begun.
  if (!state.ending) closeProof();
  followProof(state.proof, { isChecked: true });
  followDraft(state);
  outbox.settle(state.deliveries).forEach(restore);
  if (before && !isSameRound(before.step, state.step)) page.peeked = null;
  if (state.secret) {
    page.peeked = state.secret;
    later("peek", PEEK_MS, hideSecret);
  }
  if (before && state.ending && !before.ending && memory.tab !== "chat") memory.tab = "board";
  state.notices.forEach(announce);
  refresh();
  if (before) {
    playChanges(before, state);
    showNewAnswers(before, state);
  }
}

function hangUp(state) {
  page.isLinked = false;
  if (state.may_return) link.dialLater();
  else link.stop();
}

function onReview(sections, match) {
  if (match !== review.match) return;
  drawReview(sections);
  review.hasCome = true;
  refresh();
}

// Digits are kept for as long as their purpose lasts, and lose those that the computer refuses.
function followDraft({ draft, advice, status }) {
  if (draft.purpose !== memory.purpose) {
    // A resumed match asks for no secret until its link is back, so the digits are set aside.
    const { purpose, digits, aside } = memory;
    memory.aside = digits && status.tone === "paused" ? { purpose, digits } : null;
    memory.digits = aside && aside.purpose === draft.purpose ? aside.digits : "";
    memory.purpose = draft.purpose;
    page.objection = "";
  } else if (draft.typed === memory.digits && draft.allowed !== null) {
    memory.digits = draft.allowed;
    page.objection = advice.text;
  }
}

// Puts back what was typed for an input that was returned.
function restore({ step, actions: [action] }) {
  const { state } = page;
  if (action.do === "chat") {
    memory.message = $("message").value = `${action.text} ${$("message").value}`.trim();
  } else if (!memory.digits && isSameRound(step, state.step)) {
    memory.digits = (state.draft.is_secret ? action.secret : action.guess) || "";
  }
}

function show(part) {
  clearTimeout(timers.connecting);
  for (const id of ["gate", "game", "party"]) $(id).hidden = id !== part;
}

function onOtherScreen(state) {
  Object.assign(page, { state: null, between: state, isLinked: false, asking: null, peeked: null });
  if (state.party) onParty(state);
  refresh();
}

function onParty(state) {
  followReview(state.last_match, true);
  followProof(state.proof || null, { isLeaving: Boolean(state.closing) });
  keepScreenOn(!(state.closing && hasLatestProof()));
  delete link.hello.name;
  memory.tab = "board";
  document.title = TITLE;
  if ($("party").hidden) $("dialog").hidden = true;
  show("party");
  drawParty(state);
}

function onLoss() {
  page.isLinked = false;
  const isLongGone = Date.now() - link.heardAt > LIT_WITHOUT_LINK_MS;
  // The computer waits a while for a page that has yet to take its copies.
  const { farewell, ending } = page.state || {};
  if (farewell && (!ending || told.saw_end_of || isLongGone)) hangUp(page.state);
  if (isLongGone) keepScreenOn(false);
  drawGateLost();
  showPartyLost();
  drawRemote(remoteOnShow, false);
  askForReview();
  drawProof();
  refresh();
}

function announce({ event, text, is_shown }) {
  speak(text);
  if (event === "chat") play(TUNES.chat);
  if (is_shown && !(event === "chat" && memory.tab === "chat")) toast(text);
}

function hideSecret() {
  page.peeked = null;
  refresh();
}

function connectSwitch(id, name) {
  $(id).checked = switches[name];
  $(id).onchange = () => {
    switches[name] = $(id).checked;
    switches.save();
    allowSound();
    refresh();
  };
}

function start() {
  link.dial();
  writeFixedWords();
  connectSwitch("sound", "sound");
  connectSwitch("what-if", "whatIf");
  $("erase").onclick = () => setDigits(memory.digits.slice(0, typedDraft(page.state).length).slice(0, -1));
  $("peek").onclick = () => (page.peeked ? hideSecret() : act("peek"));
  $("cancel").onclick = () => (page.asking ? closeDialog() : ($("dialog").hidden = true));
  $("proof-close").onclick = closeProof;
  $("proof-read").onclick = readProof;
  $("receipt-close").onclick = () => ($("receipt").hidden = true);
  $("review-close").onclick = () => ($("review").hidden = true);
  $("toast").onclick = () => toast("");
  $("retry").onclick = () => link.dial();
  $("only-run").onclick = () => {
    link.hello.only_runs = memory.onlyRuns = true;
    memory.save();
    link.dial();
  };
  $("remote-form").onsubmit = onRemoteName;
  $("name").value = owner.name;
  $("name-form").onsubmit = (event) => {
    event.preventDefault();
    enterAs($("name").value);
  };
  $("pin-form").onsubmit = (event) => {
    event.preventDefault();
    enterPin($("pin").value);
  };
  $("message").value = memory.message;
  $("message").oninput = () => {
    memory.message = $("message").value;
    memory.save();
  };
  $("chat-form").onsubmit = (event) => {
    event.preventDefault();
    say(page.state, page.state.has_team ? "team" : "all");
    refresh();
  };
  $("send-all").onclick = () => {
    say(page.state, "all");
    refresh();
  };
  document.addEventListener("click", onClick);
  document.addEventListener("visibilitychange", refresh);
  addEventListener("keydown", (event) => onKey(event) && event.preventDefault());
  for (const gesture of ["click", "keydown"]) addEventListener(gesture, ({ target }) => target.name === "mute" || allowSound());
  for (const chance of ["click", "keydown", "visibilitychange"]) document.addEventListener(chance, followScreenWish);
  addEventListener("resize", () => {
    refresh();
    showLatestChat();
    fitTelevision();
  });
  // Scanning a new code may change only the token, which loads nothing.
  addEventListener("hashchange", () => location.reload());
  $("unsupported").remove();
  later("connecting", SAY_CONNECTING_AFTER_MS, () => show("gate"));
}

if (window.WebSocket && window.CSS && CSS.supports("display", "grid")) start();
