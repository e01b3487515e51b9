// Before a phone has a seat: the page asks for a name, or says why the computer refuses it.

const NAME_REFUSALS = [
  "name_needed", "bad_name", "same_player", "already_in", "too_many_names", "other_player",
  "name_asked", "name_denied", "name_taken",
];
// Someone at the computer may yet say yes, undo a no, or begin another party.
const WORTH_WAITING = ["name_asked", "name_denied", "name_taken", "party_over"];

function enterAs(name) {
  link.hello.name = owner.name = name;
  link.hello.insists = true;
  owner.save();
  $("name").blur();
  link.dial();
}

function onRefusal({ refused, message, names = [], remark }) {
  link.hello.insists = false;
  const needsName = NAME_REFUSALS.includes(refused);
  const wasAsking = !$("gate").hidden && !$("name-form").hidden;
  // Another game has the port for now, and this one may still be resumed.
  const mayReturn = refused === "bad_token" && page.state && page.state.may_return;
  if (mayReturn || WORTH_WAITING.includes(refused)) link.dialLater();
  else link.stop();
  Object.assign(page, { isLinked: false, asking: null });
  $("dialog").hidden = true;
  show("gate");
  write($("gate-remark"), remark);
  drawKnownNames(names);
  $("name-form").hidden = !needsName;
  $("retry").hidden = !["replaced", "team_full", "party_full", "busy"].includes(refused);
  write($("retry"), refused === "replaced" ? _("Use it here") : _("Try again"));
  write($("gate-message"), message);
  if (needsName && !wasAsking && !names.length) $("name").focus();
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
