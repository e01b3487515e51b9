// The organiser's remote. The computer gives each menu, and what each of its buttons does.

let remoteOnShow = null;

function drawRemote(remote, isLinked) {
  const before = remoteOnShow;
  remoteOnShow = remote;
  const { next_step, questions, path, menu, refusal } = remote || {};
  const open = questions ? _("Someone is asking to come in…") : _("Run the party…");
  const opener = Object.assign(make("button", questions ? "primary" : "", open), { name: "remote" });
  fill($("remote-bar"), remote && isLinked ? [optionButton(next_step), opener] : []);
  $("remote-tab").hidden = !remote;
  $("remote-tab").classList.toggle("warned", Boolean(questions));
  if (questions && before && !before.questions) vibrate([60, 60, 60]);
  $("remote").hidden = !(menu && isLinked);
  if (!menu) return;
  write($("remote-title"), menu.title);
  write($("remote-refusal"), refusal);
  fillWithText($("remote-said"), "p", menu.said || []);
  fill($("remote-options"), menu.options.map(optionButton));
  $("remote-form").hidden = !menu.renames;
  $("remote-first").hidden = !path;
  if (before && before.path !== path) $("remote").scrollTop = 0;
}

// A button holds its own message, so a tap does what its label says even if the menu has just changed.
function optionButton({ label, actions, opens, is_main }) {
  const value = JSON.stringify({ orders: actions, menu: opens === undefined ? false : opens });
  return Object.assign(make("button", is_main ? "primary" : "", label), { name: "order", value });
}

// Says whether the button was the remote's.
function onRemoteButton({ name, value }, event) {
  const message = { order: value, remote: '{"menu":""}', "remote-close": '{"menu":false}' }[name];
  if (message && !isSecondTap(event)) link.send(JSON.parse(message));
  return Boolean(message);
}

function onRemoteName(event) {
  event.preventDefault();
  link.send({ orders: [{ do: "rename", player: remoteOnShow.menu.renames, name: $("remote-name").value }], menu: false });
  $("remote-name").value = "";
}
