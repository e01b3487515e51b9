// From the page's state to what it shows. The computer has already worked everything out.

const TITLE = document.title;
const HURRY_SECONDS = 10;
// In characters. On a short screen, a longer hint needs the room of the status.
const LONG_HINT = 230;

function draw(page) {
  const { state } = page;
  const status = statusOf(page);
  if (memory.tab === "notes" && !state.notes.length) memory.tab = "board";
  Object.assign($("game").dataset, {
    tab: memory.tab,
    role: state.role,
    team: state.has_team,
    tone: status.tone,
    result: state.ending ? state.ending.result : "",
    hint: status.advice.tone !== "hint" ? "" : status.advice.text.length > LONG_HINT ? "long" : "short",
    crowded: state.draft.is_wanted && controlsOf(state).some(({ place }) => place === "main"),
    lie: state.boards.some(({ rows }) => rows.some((row) => row.lie)),
  });
  document.title = status.tone === "asking" ? `▶ ${TITLE}` : TITLE;
  drawHeader(page);
  drawNews(page, status);
  drawControls(page);
  drawBoards(page);
  drawNotes(page);
  drawChat(page);
  for (const button of document.querySelectorAll("nav button")) {
    button.setAttribute("aria-current", button.dataset.tab === memory.tab);
  }
  $("notes-tab").disabled = !state.notes.length;
  $("chat-tab").disabled = state.boards.length === 1 && !state.has_team;
  $("lobby").hidden = state.boards.length > 0;
  fillWithText($("lobby-facts"), "li", state.facts);
  fillWithText($("facts"), "li", [...state.facts, ...state.earlier_rounds]);
  fitBoards(page);
  showCitedRows(state);
}

// The computer cannot speak of its own absence, so it gives the words beforehand.
function statusOf({ state, isLinked }) {
  if (state.farewell) {
    const text = state.ending ? state.status.text : "";
    return { text, tone: "waiting", advice: { text: state.farewell, tone: "farewell" } };
  }
  if (isLinked) return Object.assign({ advice: state.advice }, state.status);
  const text = _("The computer does not answer. Trying again…");
  return { text, tone: "paused", advice: { text: state.if_lost, tone: "farewell" } };
}

function drawHeader({ state, isLinked }) {
  const { scores, round, link } = state.header;
  const [first, second] = scores;
  const points = (score) => make("b", "", score.points);
  const { sides, lines } = state.at_party || { sides: [], lines: [] };
  const name = (score, who) => (who ? make("div", "who", faces(who), make("bdi", "", who.short)) : make("bdi", "", score.name));
  const title = make("span", "", ...sides.slice(0, 1).map(faces), TITLE);
  fill($("score"), first ? [name(first, sides[0]), points(first), points(second), name(second, sides[1])] : [title]);
  const hasAttempts = state.ending || state.boards.some(({ rows, pending }) => rows.length || pending);
  fillWithText($("introduction"), "p", hasAttempts ? [] : lines);
  fillWithText($("stage"), "span", [round, isLinked ? link : ""].filter(Boolean));
}

function drawNews({ state, isLinked, objection }, status) {
  const { ending } = state;
  const hasPegs = state.draft.symbols[0] !== "0";
  const paragraphs = (className, texts) => texts.map((text) => make("p", className, ...drawnText(text, hasPegs)));
  fill(
    $("outcome"),
    ending
      ? [
          make("h2", "", animal("bull"), make("span", "", ending.title), animal("cow")),
          ...paragraphs("headline", [ending.headline]),
          ...paragraphs("", [...state.round_result, ...ending.details]),
          ...paragraphs("", [...state.key_warning.slice(0, 1), ...ending.remarks]),
          ...paragraphs("", ownCheck(state)),
        ]
      : paragraphs("", state.round_result),
  );
  fillWithText($("earlier"), "li", state.earlier_rounds);
  $("prompt").hidden = !status.text;
  $("prompt").classList.toggle("urgent", Boolean(status.is_warning));
  fill($("status"), [make("span", "", ...drawnText(status.text, hasPegs))]);
  write($("clock"), isLinked ? state.clock : "");
  $("clock").classList.toggle("hurry", state.seconds_left <= HURRY_SECONDS);
  let { advice } = status;
  if (isLinked && objection) advice = { text: objection, tone: "error" };
  // A command is kept on one line.
  const parts = advice.text.split(/(torosnet [a-z -]+)$/).filter(Boolean);
  const title = advice.title ? [make("b", "", advice.title)] : [];
  fill($("advice"), [...title, ...parts.map((part, i) => make(i ? "code" : "span", "", ...drawnText(part, hasPegs)))]);
  $("advice").dataset.tone = advice.tone;
}
