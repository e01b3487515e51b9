// The words that never change.

import { $ } from "./dom.js";
import { _, language } from "./words.js";

export function label() {
  const trust = _(
    "This phone's link is not encrypted. Your secret crosses it only if you type it or ask to see it.",
  );
  const texts = {
    "gate-message": _("Connecting…"),
    sit: _("Sit down"),
    "board-tab": _("Board"),
    "notes-tab": _("Notes"),
    "chat-tab": _("Chat"),
    "more-tab": _("More"),
    "send-team": _("To the team"),
    legend: _(
      "T is a toro (bull): a right digit in the right place. V is a vaca (cow): a right digit in a wrong place.",
    ),
    "notes-legend": _("In the notes, tap a square to mark it, or a digit to cross it out."),
    trust: trust,
    "trust-in-full": trust,
    "supposing-label": _("Show what each attempt would score if my draft were the secret"),
    "accept-key": _("The words match: accept the new key"),
    "give-up": _("Give up this round"),
    resign: _("Resign the match"),
    quit: _("Stop for now"),
    propose: _("Propose"),
    start: _("Start without them"),
    finish: _("Finish"),
    rematch: _("Rematch"),
  };
  for (const [id, text] of Object.entries(texts)) $(id).textContent = text;
  $("erase").setAttribute("aria-label", _("Erase"));
  $("draft").setAttribute("aria-label", _("Your draft"));
  $("message").setAttribute("aria-label", _("Message"));
  document.documentElement.lang = language;
}

// What is asked before a button does something that cannot be undone.
export const questions = {
  "accept-key": _("Accept this key from now on?"),
  "give-up": _("Give up this round?"),
  resign: _("Resign? You lose the match."),
  quit: _("Stop the game on the computer? It can be resumed there."),
};
