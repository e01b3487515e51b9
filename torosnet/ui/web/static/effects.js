// Sound, vibration, confetti and passing notices.

const NOTICE_MS = 5000;
const CONFETTI_MS = 4000;
// Each tune is a list of notes, as semitones from the A above middle C.
const TUNES = {
  turn: [7, 12],
  miss: [-14],
  won: [3, 7, 10, 15, 10, 15, 19],
  lost: [-2, -5, -9],
  draw: [3, 3, 7],
  chat: [14],
  result: [3, 10, 15],
};
const [BULL_NOTE, COW_NOTE] = [10, -2];
const BEAT = 0.14;

let audio = null;
let quietFrom = 0;

// A browser allows sound only after a touch or a key.
function allowSound() {
  const Audio = window.AudioContext || window.webkitAudioContext;
  if (!Audio || !switches.sound) return;
  audio = audio || new Audio();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

function play(notes) {
  if (!switches.sound || !audio || audio.state !== "running") return;
  // Tunes follow each other, but never fall far behind the game.
  if (quietFrom > audio.currentTime + 1.5) return;
  let at = Math.max(audio.currentTime, quietFrom);
  for (const note of notes) {
    const [tone, volume] = [audio.createOscillator(), audio.createGain()];
    tone.type = "triangle";
    tone.frequency.value = 440 * 2 ** (note / 12);
    volume.gain.setValueAtTime(0.0001, at);
    volume.gain.exponentialRampToValueAtTime(0.2, at + 0.015);
    volume.gain.exponentialRampToValueAtTime(0.0001, at + 2 * BEAT);
    tone.connect(volume);
    volume.connect(audio.destination);
    tone.start(at);
    tone.stop(at + 2 * BEAT);
    at += BEAT;
  }
  quietFrom = at + BEAT;
}

function vibrate(pattern) {
  const wasTouched = navigator.userActivation && navigator.userActivation.hasBeenActive;
  if (switches.sound && wasTouched && navigator.vibrate) navigator.vibrate(pattern);
}

// Marks what has changed between two states of the page.
function playChanges(before, now) {
  now.boards.forEach((board, i) => {
    const old = before.boards[i];
    const isHeard = board.is_ours || now.role === "spectator";
    if (!isHeard || !old || board.rows.length !== old.rows.length + 1) return;
    const { bulls, cows } = board.rows[old.rows.length];
    const notes = [...range(bulls).fill(BULL_NOTE), ...range(cows).fill(COW_NOTE)];
    play(notes.length ? notes : TUNES.miss);
  });
  if (now.ending && !before.ending) {
    const { result } = now.ending;
    play(TUNES[result] || []);
    if (result === "won") {
      vibrate([60, 60, 60, 60, 160]);
      throwConfetti();
    }
  } else if (now.status.tone === "asking" && before.status.tone !== "asking") {
    play(TUNES.turn);
    vibrate(60);
  }
}

const wantsMotion = () => !matchMedia("(prefers-reduced-motion: reduce)").matches;

function throwConfetti() {
  const pieces = range(36).map((i) => {
    const piece = i % 6 ? make("i") : make("b", "", animal(i % 12 ? "cow" : "bull"));
    piece.style.left = `${Math.random() * 92}%`;
    piece.style.animationDelay = `${Math.random() * 1.2}s`;
    return piece;
  });
  fill($("confetti"), pieces);
  later("confetti", CONFETTI_MS, () => fill($("confetti"), []));
}

function toast(text) {
  write($("toast"), text);
  later("toast", NOTICE_MS, () => write($("toast"), ""));
}

function speak(text) {
  $("spoken").append(make("p", "", text));
  later("spoken", NOTICE_MS, () => fill($("spoken"), []));
}
