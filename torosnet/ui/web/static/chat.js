// The chat, with the lines that are still waiting to be delivered.

// The computer stores only this many lines, so a line's earlier copies are counted among those.
const LINES_STORED = 10;

function drawChat({ state }) {
  const bubble = (className, caption, text) =>
    make("li", className, make("small", "", caption), make("bdi", "", text));
  const lines = Object.values(state.chat);
  const said = lines.map(({ sender, text, is_mine, is_for_team }) =>
    bubble(`${is_mine ? "mine" : "theirs"}${is_for_team ? " team" : ""}`, sender, text),
  );
  const unsent = outbox
    .waiting("chat")
    .map(({ actions: [line] }) => bubble("mine unsent", _("Waiting to be sent"), line.text));
  const before = $("lines").textContent;
  fill($("lines"), [...said, ...unsent]);
  if ($("lines").textContent !== before) showLatestChat();
  $("chat-form").hidden = !state.can_chat;
  $("chat-form").classList.toggle("team", state.has_team);
  $("message").placeholder = state.has_team ? _("Message to your team") : _("Message");
  write($("send"), state.has_team ? _("To the team") : _("Send"));
  $("send-all").hidden = !state.has_team || state.boards.length === 1;

  const heard = lines.filter((line) => !line.is_mine).map((line) => JSON.stringify(line));
  if (memory.tab === "chat" && !document.hidden) memory.readChat = heard;
  write($("unread"), String(countUnread(heard, memory.readChat) || ""));
}

function showLatestChat() {
  $("chat-log").scrollTop = $("chat-log").scrollHeight;
}

// Only the latest lines are kept, so those that were read are the start of what is here now.
function countUnread(heard, read) {
  for (let old = Math.min(heard.length, read.length); old > 0; old--) {
    if (heard.slice(0, old).join() === read.slice(-old).join()) return heard.length - old;
  }
  return heard.length;
}

// Who hears a line is settled here, as it is written.
function say(state, to) {
  const text = $("message").value.trim();
  if (!text) return;
  const [count, most] = [[...text].length, state.longest_chat];
  if (count > most) return toast(_("That is {count} characters. Shorten it to {most}, and send it again.", { count, most }));
  const mine = Object.values(state.chat).slice(-LINES_STORED).filter((line) => line.is_mine);
  const earlier = [...mine, ...outbox.waiting("chat").map(({ actions }) => actions[0])];
  const copies = earlier.filter((line) => line.text === text).length;
  outbox.add(state.step, [{ do: "chat", text, to }], { copies });
  $("message").value = memory.message = "";
}
