// The review of what has just ended. The computer works it out when it is asked.

const review = { match: null, hasCome: false };

// Outside a party the computer may exit at the end, so the page asks before anyone taps.
const needsReview = (state) => state.can_review && !state.in_party && !review.hasCome;

// At a party it asks only when the computer is about to exit.
const needsLastReview = (state) => Boolean(state.closing && state.last_match) && !review.hasCome;

// A new match must not begin behind the review of the last.
function followReview(match, hasEnded) {
  if (match === review.match && hasEnded) return;
  Object.assign(review, { match, hasCome: false });
  $("review").hidden = true;
}

function reviewButton() {
  return Object.assign(make("button", "", _("Review")), { name: "review" });
}

function showReview() {
  $("review").hidden = false;
  askForReview();
  $("review-close").focus();
}

// A request ends with its connection, so this is also called when the link opens or is lost.
function askForReview() {
  if ($("review").hidden || review.hasCome) return;
  link.send({ review: review.match });
  const text = link.isOpen ? _("Thinking it over…") : _("The computer does not answer. Trying again…");
  fillWithText($("review-text"), "p", [text]);
}

function drawReview(sections) {
  const hasPegs = sections.some(({ comments }) => comments.some(({ guess }) => isNaN(guess)));
  const drawn = (text) => drawnText(text, hasPegs);
  const comment = ({ guess, answer, sentences }, i) =>
    make("li", "", make("b", "", ...drawn(`${i + 1}. ${guess} ${answer}`)), " ", ...drawn(sentences.join(" ")));
  const section = ({ title, comments, summary }) =>
    make("section", "", make("h2", "", ...drawn(title)), make("ol", "", ...comments.map(comment)), make("p", "", summary));
  fill($("review-text"), sections.map(section));
}
