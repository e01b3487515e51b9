// A digit as the rules draw it: itself, or a peg with a colour and a shape of its own.

function drawnDigit({ symbols }, digit) {
  const symbol = symbols[digit];
  if (!symbol || symbol === String(digit)) return String(digit);
  // Screen readers have no good word for a shape, so they are given the digit.
  const peg = make("i", `peg peg-${digit}`, make("small", "unseen", digit));
  peg.dataset.shape = symbol;
  peg.setAttribute("role", "img");
  peg.setAttribute("aria-label", digit);
  return peg;
}

const drawnNumber = (draft, number) => [...(number || "")].map((digit) => drawnDigit(draft, digit));

// A sentence with its pegs drawn. In a game of digits, such a shape can only be part of a name.
function drawnText(text, hasPegs) {
  if (!hasPegs) return [text];
  const symbols = "●▲■◆★✚▼✿◐☾";
  return text.split(new RegExp(`([${symbols}])`)).map((part, i) => (i % 2 ? drawnDigit({ symbols }, symbols.indexOf(part)) : part));
}

function writeNumber(element, draft, number) {
  const key = `${draft.symbols} ${number || ""}`;
  if (element.dataset.drawn === key) return;
  element.dataset.drawn = key;
  element.textContent = "";
  element.append(...drawnNumber(draft, number));
}
