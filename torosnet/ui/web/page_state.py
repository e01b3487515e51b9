"""All that the page is told: what the presenter gives, as typed messages.

So the page needs no rule, and nothing reaches it that is not named here.
"""

from functools import lru_cache

from msgspec import Struct

from torosnet.actions import Mark, Note
from torosnet.core.rules import DIGITS, Rules
from torosnet.engine.messages import MAX_CHAT
from torosnet.engine.views import Role, View
from torosnet.ui.present import conversation, ending, header, notes, paper, pegs, results, situation
from torosnet.ui.present.boards import BoardView
from torosnet.ui.present.cast import Who
from torosnet.ui.present.controls import BUTTONS, Control
from torosnet.ui.present.conversation import Notice
from torosnet.ui.present.i18n import _
from torosnet.ui.present.organiser_menu import Menu, Option
from torosnet.ui.present.party import Overview, Own
from torosnet.ui.present.presenter import Presenter
from torosnet.ui.present.status import Advice, Status
from torosnet.ui.web.inputs import Delivery, Moment
from torosnet.ui.web.invitation import QrCode, ReceiptCode

EARLIER_ROUNDS_SHOWN = 10
_ACTIONS = ("secret", "propose", "guess", "answer", *BUTTONS)
_RESUME = "torosnet resume --web"


class DraftState(Struct, frozen=True):
    """`allowed` is what remains of what the page has `typed`, if the rules refuse some of it.

    `next` are the digits that may follow.
    """

    purpose: str
    typed: str
    allowed: str | None
    next: str
    length: int
    is_secret: bool
    is_wanted: bool
    # What to draw for each digit of the rules: itself, or its peg.
    symbols: str
    # The keys for the bulls and the cows, if the draft is an answer.
    counts: str


class DigitNotes(Struct, frozen=True):
    """The notes on one digit. `taps` gives the marks that repeated taps would set.

    Its first list is for a tap on the digit itself, and the others are for each place in turn.
    """

    marks: list[Mark]
    taps: list[list[Mark]]


class RemoteState(Struct, frozen=True):
    """`menu` is the one that the page has opened, at `path`. `refusal` is of its last order."""

    next_step: Option
    questions: int
    path: str | None
    menu: Menu | None
    refusal: str


class AtParty(Struct, frozen=True):
    """What a party adds to a match: the `sides`, ours first, and `lines` to read before it."""

    sides: list[Who]
    lines: list[str]


class PageState(Struct, frozen=True, kw_only=True):
    run: str
    step: Moment
    deliveries: dict[str, Delivery]
    role: Role
    header: header.Header
    status: Status
    advice: Advice
    clock: str
    seconds_left: int | None
    boards: list[BoardView]
    placard: paper.Placard | None
    draft: DraftState
    # By their places in the list of all, so that one can come or go and move no other.
    controls: dict[int, Control]
    round_result: list[str]
    earlier_rounds: list[str]
    ending: ending.Ending | None
    key_warning: list[str]
    facts: list[str]
    proposals: list[conversation.Proposal]
    notes: list[DigitNotes]
    signs: dict[Mark, str]
    # By their numbers, so that a new line changes none of the others.
    chat: dict[int, conversation.ChatLine]
    longest_chat: int
    can_chat: bool
    has_team: bool
    notices: list[Notice]
    # Our own secret, in the one message that answers a `peek`.
    secret: str | None
    # What to say if the computer stops answering.
    if_lost: str
    # What to say of a program that has stopped. No message follows one that has this.
    farewell: str | None
    # Whether the program may be started again for this seat.
    may_return: bool
    in_party: bool
    # Once the match has ended: its receipt, and the verdict that the phone's own check must find.
    proof: ReceiptCode | None
    verdict: str | None
    can_review: bool
    at_party: AtParty | None = None
    remote: RemoteState | None = None


class LobbyState(Struct, frozen=True):
    """A phone between its matches. A remote whose owner does not play has nothing of its `own`."""

    party: Overview
    own: Own | None = None
    who: Who | None = None
    # The player's own last result, their places at earlier evenings, and their team in the lobby.
    result: results.Moment | None = None
    earlier: str = ""
    team: int = 0
    key: str = ""
    proof: ReceiptCode | None = None
    last_match: str | None = None
    # The label of the button for practice, if there is one.
    practise: str = ""
    remote: RemoteState | None = None
    # The party's id, once the computer only waits for its phones to have the end.
    closing: str | None = None


class TelevisionState(Struct, frozen=True):
    """`typed` tells how to come in without scanning the code."""

    party: Overview
    invitation: QrCode
    typed: list[str]
    door: str = ""


class ProofState(Struct, frozen=True):
    """For whoever has scanned a receipt's code."""

    scanned: ReceiptCode


class ReviewText(Struct, frozen=True):
    review: object
    match: str | None


class PageRefusal(Struct, frozen=True, omit_defaults=True):
    """The last message of a connection. If a name is needed, `names` are the browser's own."""

    refused: str
    message: str
    names: list[str] | None = None
    remark: str | None = None
    # The page has the remote's code, and so need not give a name.
    may_only_run: bool = False


State = PageState | LobbyState | TelevisionState | ProofState


def of(
    presenter: Presenter,
    *,
    run: str,
    deliveries: dict[str, Delivery],
    typed: str,
    notices: list[Notice],
    secret: str | None,
    proof: ReceiptCode | None = None,
) -> PageState:
    view, draft, end = presenter.view, presenter.draft, presenter.ending
    is_kept = situation.has_key(view) and (end is None or end.result == "kept")
    is_party_match = view.in_party and not view.puzzle
    may_return = is_kept or view.in_party
    has_listeners = not view.is_solo or situation.has_team(view)
    return PageState(
        run=run,
        step=Moment.of(view),
        deliveries=deliveries,
        role=view.role,
        header=presenter.header,
        status=presenter.status,
        advice=presenter.advice,
        clock=presenter.clock,
        seconds_left=presenter.seconds_left,
        boards=presenter.boards,
        placard=presenter.placard,
        draft=DraftState(
            draft.purpose,
            typed,
            None if draft.digits == typed else draft.digits,
            # Dimmed keys would give a secret away to anyone nearby.
            "" if draft.is_secret else draft.next_digits,
            draft.rules.digits,
            draft.is_secret,
            draft.is_wanted,
            pegs.written(draft.rules.alphabet, draft.rules),
            DIGITS[: draft.rules.digits + 1] if draft.answering else "",
        ),
        # At a party, a phone's side is always played by the party's computer.
        controls={
            _ACTIONS.index(each.action): each
            for each in presenter.controls
            if not (is_party_match and each.action == "quit")
        },
        round_result=ending.round_result(view),
        earlier_rounds=presenter.earlier_rounds(EARLIER_ROUNDS_SHOWN),
        ending=end,
        key_warning=situation.key_warning(view),
        facts=list(header.facts(view)),
        proposals=conversation.proposals(view),
        notes=_notes(view),
        signs=notes.SIGNS,
        chat=presenter.chat,
        longest_chat=MAX_CHAT,
        can_chat=view.role != "spectator" and not presenter.is_closed and has_listeners,
        has_team=situation.has_team(view),
        notices=notices,
        secret=secret,
        if_lost=_if_lost(view, may_return),
        farewell=_farewell(may_return) if presenter.is_closed and not view.in_party else None,
        may_return=may_return,
        in_party=view.in_party,
        proof=proof,
        verdict=view.verdict.verdict if view.verdict else None,
        can_review=bool(end and end.result != "kept" and view.side and not paper.is_thinking(view)),
    )


def _notes(view: View) -> list[DigitNotes]:
    return _notes_for(view.rules, view.notes) if "note" in view.actions else []


@lru_cache(maxsize=256)
def _notes_for(rules: Rules | None, marks: tuple[Note, ...]) -> list[DigitNotes]:
    grid = notes.NoteGrid(View("captain", "", rules=rules, notes=marks))
    return [
        DigitNotes(
            [grid.mark(digit, place) for place in grid.places],
            [grid.cycle(digit, place) for place in (None, *grid.places)],
        )
        for digit in grid.digits
    ]


def _if_lost(view: View, may_return: bool) -> str:
    if may_return:
        return _(
            "Check the Wi-Fi, or scan the computer's code again. If the game was closed there, "
            "run: {command}",
            command="torosnet party" if view.in_party else _RESUME,
        )
    return _("Check the Wi-Fi. If the game was closed on the computer, start it and scan again.")


def _farewell(may_return: bool) -> str:
    if may_return:
        return _("To carry on, run this on the computer: {command}", command=_RESUME)
    return _("The game has ended on the computer.")
