"""Who ended a match early, who only acknowledged that, and what each said about it.

A close is the entry with which a side resigns or leaves. It may give its signer's reason, but that
is only the signer's word, so it changes no verdict.
"""

from collections.abc import Iterator

from torosnet.core.chain import Chain, Node
from torosnet.core.entries import Close, Commit, GiveUp, Guess
from torosnet.core.rules import OTHER, SideName
from torosnet.core.verdict import Finding, Why


def findings(chain: Chain, side: SideName) -> Iterator[Finding]:
    """Yield a finding if the side left the match, and one if it resigned.

    A close that only acknowledges the other side's close does not count as leaving.
    """
    theirs = _closes_of(chain, OTHER[side])
    for reason in ("leave", "resign"):
        own = [each for each in _closes_of(chain, side).items() if each[1].reason == reason]
        if not own:
            continue
        # An honest side closes only once. If there are several closes, the one with the lowest hash
        # is taken, so that every reader of the record picks the same one.
        node, close = min(own, key=lambda each: each[0].entry.hash)
        if reason == "resign":
            yield Finding("resigned", side, why="clock" if close.why == "clock" else None)
        elif found := _leaving(chain, node, close, theirs):
            yield found


def moves_by_clock(chain: Chain, side: SideName) -> int:
    """How many of the side's latest moves in a row were made for it because its time ran out."""
    count = 0
    for node in _chosen_moves(chain):
        if node.side == side and not node.entry.body.is_by_clock:
            break
        count += node.side == side
    return count


def are_both_idle(chain: Chain, side: SideName) -> bool:
    """Whether the other side has also run out of time on every move since this side began to.

    This is false if the other side has made no move in that time.
    """
    left, theirs = moves_by_clock(chain, side), []
    for node in _chosen_moves(chain):
        if not left:
            break
        if node.side == side:
            left -= 1
        else:
            theirs.append(node.entry.body.is_by_clock)
    return bool(theirs) and all(theirs)


def has_nobody_moved(chain: Chain) -> bool:
    """Whether every move so far was made automatically, because a player's time ran out."""
    return all(node.entry.body.is_by_clock for node in _chosen_moves(chain))


def _chosen_moves(chain: Chain) -> Iterator[Node]:
    """The moves that a person chooses, the latest first. A program makes the others by itself."""
    return (n for n in chain.tip.path() if isinstance(n.entry.body, Commit | Guess | GiveUp))


def _closes_of(chain: Chain, side: SideName) -> dict[Node, Close]:
    bodies = {node: node.entry.body for node in chain.closes if node.side == side}
    return {node: body for node, body in bodies.items() if isinstance(body, Close)}


def _leaving(chain: Chain, node: Node, close: Close, theirs: dict[Node, Close]) -> Finding | None:
    is_acknowledged = any(each.after == node.entry.hash for each in theirs.values())
    is_a_reply = any(each.entry.hash == close.after for each in theirs)
    why: Why | None = close.why
    if why == "claim":
        why = _claim(chain, node, theirs, is_a_reply=is_a_reply)
    elif is_a_reply:
        return None
    elif close.after and not is_acknowledged:
        why = "reply"
    return Finding("left", node.side, why=why, acknowledged=is_acknowledged)


def _claim(chain: Chain, node: Node, theirs: dict[Node, Close], *, is_a_reply: bool) -> Why:
    """Judge a close that claims the win, and return "claim", "disputed" or "waited".

    A claim needs an opponent who is behind, and who either owes the next move or has left.
    Otherwise it is read as "waited". It is disputed if the match went on after it, or if the
    opponent also says that they were kept waiting or claims the win.
    """
    position, other = node.position, OTHER[node.side]
    owes_a_move = position.turn is not None and position.turn.side == other
    if not (position.is_behind(other) and (owes_a_move or is_a_reply)):
        return "waited"
    has_moved_since = chain.tip is not node.parent
    is_denied = any(each.why in ("waited", "claim") for each in theirs.values())
    return "disputed" if has_moved_since or is_denied else "claim"
