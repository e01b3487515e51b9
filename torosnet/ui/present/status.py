"""The status line: what the match is waiting for, and a line of advice under it."""

from typing import Literal

from msgspec import Struct

from torosnet.core.rules import OTHER, SideName, misfits
from torosnet.engine.views import View
from torosnet.ui.present import hint_words, messages, paper, pegs, puzzles, rule_words, situation
from torosnet.ui.present.draft import Draft
from torosnet.ui.present.i18n import _, ngettext

# What the match waits for: this seat ("asking"), another person ("waiting"), a step that the
# program takes by itself ("brief"), or the link ("paused").
Tone = Literal["asking", "waiting", "brief", "paused"]


class Status(Struct, frozen=True):
    """With `is_warning`, `text` says more than whose turn it is, such as that it is the last."""

    text: str
    tone: Tone = "waiting"
    is_warning: bool = False


class Advice(Struct, frozen=True):
    text: str = ""
    tone: Literal["usual", "hint", "warning", "error"] = "usual"
    title: str = ""


def status(view: View) -> Status:
    if view.phase == "paused":
        return Status(messages.pause(view), "paused")
    if view.phase == "over":
        if view.rematch and view.actions:
            is_ours_to_answer = "rematch" in view.actions
            return Status(messages.rematch(view), "asking" if is_ours_to_answer else "waiting")
        return Status("")
    if paper.is_paper(view):
        return Status(paper.question(view), "asking")
    return _in_play(view) if view.phase == "playing" else Status(_before_the_match(view))


def advice(view: View, draft: Draft) -> Advice:
    if draft.objection:
        return Advice(messages.error(draft.objection), "error")
    if not (view.side and view.round and view.phase in ("playing", "paused")):
        return Advice()
    if paper.is_thinking(view):
        return Advice(paper.advice(view))
    tried = [attempt.guess for attempt in view.round.hand(view.side).attempts]
    if draft.guess in tried:
        said = _(
            "You already tried {number}, in attempt {attempt}.",
            number=pegs.written(draft.digits, view.rules),
            attempt=tried.index(draft.digits) + 1,
        )
        return Advice(said, "warning")
    if view.phase == "paused":
        return Advice(_while_paused(view))
    if view.hint and view.rules and not draft.what_if:
        return Advice(hint_words.text(view.hint, view.rules), "hint", hint_words.title(view.hint))
    if view.is_clock_stopped and not draft.what_if:
        return Advice(_("The party is paused, so no time runs out. You can play on."))
    if view.is_opponent_away and not (draft.what_if or situation.is_asked(view)):
        return Advice(messages.opponent_away(view))
    if view.is_overdue and view.in_party and not view.heat:
        return Advice(_("If it does not come within a minute, the match is yours."))
    return Advice(_once_decided(view, draft) or _usual_advice(view, draft.what_if))


def _before_the_match(view: View) -> str:
    if view.phase == "gathering":
        return _("Waiting for the rest of the team…")
    if view.heat:
        return _("On your marks…")
    if view.in_party:
        return _("Waiting for your opponent…")
    if view.side == "host" or view.friendly:
        return _("Waiting for an opponent…")
    if view.role == "spectator":
        return _("Waiting for a game to watch…")
    if view.role == "teammate" and not view.team:
        return _("Looking for your captain…")
    return _("Looking for the game…")


def _in_play(view: View) -> Status:
    assert view.rules
    turn, names = view.turn, situation.names(view)
    if view.has_closed:
        return Status(_("One moment…"), "brief")
    if situation.is_asked(view) and (warning := _last_warning(view)):
        return Status(warning, "asking", True)
    if view.is_overdue and turn:
        return Status(messages.overdue(names[turn.side], turn.due), "waiting", True)
    if "secret" in view.actions:
        said = _("Choose your secret: {form}.", form=rule_words.form(view.rules))
        return Status(messages.decided(view, view.decided) if view.decided else said, "asking")
    if turn is None or turn.due not in ("commit", "guess"):
        return Status(_("One moment…"), "brief")
    if view.is_opponent_away and turn.side != view.side:
        return Status(messages.unlock([names[turn.side]]))
    if turn.due == "commit":
        return Status(_while_a_secret_is_chosen(view, turn.side))
    if not situation.is_our_guess(view) or "propose" not in view.actions:
        return Status(_("{name} is thinking…", name=names[turn.side]))
    if view.round_lost:
        return Status(_("You can no longer win or draw this round."), "asking", True)
    if view.last_chance:
        return Status(_("Last attempt to draw."), "asking", True)
    if turn.attempt == view.rules.max_attempts:
        return Status(_("This is your last attempt."), "asking", True)
    if situation.is_lesson(view):
        return Status(puzzles.explanation(view), "asking")
    if view.is_solo:
        return Status(puzzles.task(view.rules), "asking")
    is_conferring = situation.is_conferring(view)
    return Status(_("Your team's turn.") if is_conferring else _("Your turn."), "asking")


def _while_a_secret_is_chosen(view: View, side: SideName) -> str:
    if view.decided:
        return messages.decided(view, view.decided)
    if view.role == "teammate" and view.team and side == view.side:
        return _("{name} is choosing your team's secret…", name=view.team[0].name)
    return _("{name} is choosing a secret…", name=situation.names(view)[side])


def _last_warning(view: View) -> str:
    if view.is_last_timeout and view.seconds_left is not None:
        return _("Move now. If your time runs out again, you lose.")
    if view.is_being_ended and not view.heat:
        return _("Move now. The party is about to end this match.")
    return ""


def _while_paused(view: View) -> str:
    assert view.side
    if view.heat:
        return ""
    if view.in_party:
        return _("If they do not come back in a few minutes, the match is yours.")
    if view.leaving == "claim":
        return messages.can_claim(view)
    if view.leaving == "waited" and view.behind == OTHER[view.side] and situation.is_asked(view):
        return _("Make your move, and then you can claim the win.")
    if situation.is_stopped(view):
        us = situation.names(view)[view.side]
        return _("It is kept, and goes on when they choose “Continue with {name}”.", name=us)
    return ""


def _once_decided(view: View, draft: Draft) -> str:
    """Until our first guess of a round that cannot change who wins."""
    assert view.round and view.side
    if not view.decided:
        return ""
    if "secret" in view.actions:
        return _("To play on for fun, choose a secret.")
    if view.turn and view.turn.due == "commit":
        name = situation.names(view)[view.turn.side]
        return _("{name} is choosing whether to play on for fun.", name=name)
    has_begun = view.round.hand(view.side).attempts or situation.our_proposal(view) or draft.digits
    return "" if has_begun else messages.decided(view, view.decided)


def _usual_advice(view: View, what_if: str | None) -> str:
    assert view.rules and view.round and view.side
    ours, theirs = view.round.hand(view.side), view.round.hand(OTHER[view.side])
    opponent = situation.opponent(view)
    if "secret" in view.actions:
        return _("Leave it empty to draw one at random.")
    if ours.state == "cracked" and not view.is_solo:
        return _("You cracked it! The round ends when {name} finishes.", name=opponent)
    if "propose" not in view.actions:
        return ""
    if what_if and ours.attempts:
        number = pegs.written(what_if, view.rules)
        if wrong := misfits(what_if, ours.attempts):
            return _("{number} does not fit attempt {attempt}.", number=number, attempt=wrong[-1])
        return _("{number} fits every answer so far.", number=number)
    if view.round_lost and "hint" in view.actions:
        return _("You can still find the secret. A hint will help.")
    if view.round_lost and "give_up" in view.actions:
        return _("Keep guessing for fun, or give up.")
    if situation.is_conferring(view):
        return _("A guess is played when everyone backs it.")
    if (ready := situation.our_proposal(view)) and ready != ours.unanswered:
        return _("{number} will be played on your turn.", number=pegs.written(ready, view.rules))
    if not (situation.is_our_guess(view) or view.is_solo):
        return _("You can type your next guess while you wait.")
    if theirs.state == "cracked":
        return ngettext(
            "{name} cracked yours in {count} attempt.",
            "{name} cracked yours in {count} attempts.",
            len(theirs.attempts),
            name=opponent,
        )
    if ours.attempts or view.is_solo:
        return _("T: in its place. V: in another place.")
    return _("Try {form}.", form=rule_words.form(view.rules))
