// The small things that a party shows everywhere: a player, a number and an answer.

const FACES = [...$("faces").content.children];

// The first twelve looks differ in both animal and colour, and the first 144 in one or the other.
function face(look) {
  const drawing = document.importNode(FACES[look % FACES.length], true);
  drawing.setAttribute("class", `face face-${(look + Math.floor(look / FACES.length)) % FACES.length}`);
  return drawing;
}

const faces = ({ looks }) => make("span", "faces", ...looks.map(face));

// The style sheet shows the short form of a name where the whole has no room.
function nameOf({ name, short }) {
  return name === short ? [make("bdi", "", name)] : [make("bdi", "long", name), make("bdi", "short", short)];
}

const player = (who, ...more) => make("p", "who", faces(who), ...nameOf(who), ...more);

function tiles({ digits, pegs }) {
  const drawn = [...digits].map((digit, i) => drawnDigit({ symbols: { [digit]: pegs[i] } }, digit));
  return make("b", pegs ? "guess pegs" : "guess", ...drawn.map((each) => make("span", "", each)));
}

function answered({ number, guess, bulls, cows, answer }) {
  const herd = make("span", "animals", ...drawnAnswer(bulls, cows, guess.digits.length));
  herd.setAttribute("role", "img");
  herd.setAttribute("aria-label", answer);
  return make("div", "attempt", make("span", "count", number), tiles(guess), herd);
}
