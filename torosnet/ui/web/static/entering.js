// Before a phone has a seat: the page asks for a PIN or a name, or says why it cannot come in.

const NAME_REFUSALS = [
  "name_needed", "bad_name", "same_player", "already_in", "too_many_names", "other_player",
  "name_asked", "name_denied", "name_taken",
];
// Someone at the computer may yet say yes, undo a no or a removal, open the door, or begin another party.
const WORTH_WAITING = ["name_asked", "name_denied", "name_taken", "party_over", "door_locked", "removed"];

function enterAs(name) {
  link.hello.name = owner.name = name;
  link.hello.insists = true;
  owner.save();
  $("name").blur();
  link.dial();
}

// The PIN takes the place of the token that a scan would have put in the address.
function enterPin(typed) {
  history.replaceState(null, "", `#${typed.normalize("NFKC").replace(/\D/g, "") || 0}`);
  location.reload();
}

// Another game has the port for now. Ours may still come back, so the link goes on trying.
function onStranger() {
  if (page.state && page.state.farewell && !page.state.may_return) return link.stop();
  if (!$("party").hidden && partyOnShow.party.phase === "over") return;
  showGate({ message: _("This address now leads to another game. Scan the code on the computer again.") });
}

function drawGateLost() {
  write($("gate-message"), _("The computer does not answer. Trying again…"));
  if (!link.hasTriedEverything) return;
  write($("gate-remark"), whatToTry());
  $("by-name").hidden = HOSTS.length < 2;
  $("by-name").href = `http://${NAMED_HOST}${location.pathname}${location.hash}`;
  write($("by-name"), _("Or open the game by the computer's name"));
}

const whatToTry = () =>
  _("Check that this device is on the same Wi-Fi as the computer, and not on mobile data. If the computer shows a new code, scan it.");

function onRefusal(refusal) {
  link.hello.insists = false;
  if (WORTH_WAITING.includes(refusal.refused)) link.dialLater();
  else link.stop();
  showGate(refusal);
}

function showGate({ refused, message, names = [], remark, may_only_run }) {
  const needsName = NAME_REFUSALS.includes(refused);
  const wasAsking = !$("gate").hidden && !$("name-form").hidden;
  Object.assign(page, { isLinked: false, asking: null });
  keepScreenOn(WORTH_WAITING.includes(refused));
  $("dialog").hidden = $("by-name").hidden = $("remote").hidden = true;
  $("only-run").hidden = !may_only_run;
  show("gate");
  write($("gate-remark"), remark);
  drawKnownNames(names);
  $("name-form").hidden = !needsName;
  $("pin-form").hidden = refused !== "pin_needed";
  $("retry").hidden = !["replaced", "team_full", "party_full", "busy"].includes(refused);
  write($("retry"), refused === "replaced" ? _("Use it here") : _("Try again"));
  write($("gate-message"), message);
  if (needsName && !wasAsking && !names.length) $("name").focus();
  if (refused === "pin_needed") $("pin").focus();
}

function drawKnownNames(names) {
  const button = (name, i) => make("button", i ? "" : "primary", _("Play as {name}", { name }));
  // These are always made afresh, since `fill` would keep an earlier button with its handler.
  fill($("known-names"), []);
  fill(
    $("known-names"),
    names.map((name, i) => Object.assign(button(name, i), { onclick: () => enterAs(name) })),
  );
  $("name").placeholder = names.length ? _("Or another name") : "";
  $("join").className = names.length ? "" : "primary";
  if (names.includes($("name").value)) $("name").value = "";
}
