// Keeps the screen on. A page on plain HTTP gets no wake lock, but a browser holds one by itself
// for a live video that is in view. So the page plays one, of a single dot.

// The first state is drawn before this costs anything.
const SCREEN_ON_AFTER_MS = 1000;

let isScreenWanted = false;

function keepScreenOn(isWanted) {
  if (isWanted === isScreenWanted) return;
  isScreenWanted = isWanted;
  later("screen", SCREEN_ON_AFTER_MS, followScreenWish);
}

// A browser may pause the video when the page is hidden, or refuse it until there is a tap.
function followScreenWish() {
  const playing = $("screen-on");
  if (playing && isScreenWanted && !playing.paused) return;
  if (playing) playing.remove();
  if (!isScreenWanted || document.hidden || !HTMLCanvasElement.prototype.captureStream) return;
  const video = Object.assign(make("video"), { id: "screen-on", muted: true, playsInline: true });
  video.setAttribute("aria-hidden", true);
  document.body.append(video);
  const canvas = Object.assign(make("canvas"), { width: 2, height: 2 });
  const context = canvas.getContext("2d");
  video.srcObject = canvas.captureStream();
  context.fillRect(0, 0, 2, 2);
  video.play().catch(() => {});
}
