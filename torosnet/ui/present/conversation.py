"""What people say to each other: the chat, and the guesses that a team proposes."""

from msgspec import Struct

from torosnet.engine.views import View
from torosnet.ui.present import notices, situation
from torosnet.ui.present.i18n import _, as_name, as_text


class ChatLine(Struct, frozen=True):
    """`sender` also says if the line was for the team alone."""

    sender: str
    text: str
    is_mine: bool
    is_for_team: bool


class Proposal(Struct, frozen=True):
    name: str
    guess: str


def chat(view: View) -> list[ChatLine]:
    return [
        ChatLine(
            _("{name}, to the team", name=line.sender)
            if line.to == "team"
            else as_name(line.sender),
            as_text(line.text),
            notices.is_own_chat(line, view),
            line.to == "team",
        )
        for line in view.chat
    ]


def proposals(view: View) -> list[Proposal]:
    """A lone player has none: their guess is on the board, as its pending row."""
    team = view.team if situation.is_conferring(view) else ()
    return [Proposal(as_name(each.name), each.proposal) for each in team if each.proposal]
