"""The referee. Players, spectators and `verify` all use it, so they reach the same verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from torosnet.core import closes
from torosnet.core.board import first_impossible
from torosnet.core.chain import Chain, Node
from torosnet.core.entries import Answer, Close, Introduction
from torosnet.core.position import Position, awaiting, lies, opened
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Debt, Finding, Outcome, Round, Verdict


class Referee(Chain):
    """Judges a match from its entries: the position, any proof of cheating, and the verdict.

    Every method but `verdict` needs the offer to have been added.
    """

    @cached_property
    def position(self) -> Position:
        return self.tip.position

    @property
    def round(self) -> Round:
        """The current round, with any secret that a close has revealed."""
        round = self.position.round
        for node, close in self._closes():
            seen, side = node.position.round, close.side
            is_the_same = seen.hand(side).commitment == round.hand(side).commitment
            if close.opening and not node.foul and is_the_same and seen.round == round.round:
                round = opened(round, side, close.opening)
        return round

    def has_closed(self, side: SideName) -> bool:
        return bool(self.closes) and any(node.side == side for node in self.closes)

    def has_ended(self, side: SideName) -> bool:
        """Whether the side has written its last entry: its last reveal, or a close.

        The guest of a one-way match has nothing to reveal, and ends when the host has.
        """
        return side in self._ended

    def has_revealed(self, side: SideName) -> bool:
        """Whether the side has revealed every secret that it committed to."""
        hand = self.round.hand(side)
        return hand.commitment is None or hand.secret is not None

    def proofs(self) -> list[Finding]:
        """Every proof of cheating, the earliest first."""
        return self._proofs

    def winner_if_fair(self) -> SideName | None:
        """The side that has won, or that will have won once it reveals a secret that fits."""
        losers = (
            {proof.side for proof in self.proofs()}
            or self._resigners()
            or {side for side in SIDES if self.position.is_beaten(side)}
        )
        others = [side for side in SIDES if side not in losers]
        return others[0] if len(others) == 1 and not self.is_split else None

    def verdict(self, damage: Sequence[Finding] = ()) -> Verdict:
        """The verdict so far. `damage` is what a reader found wrong after these entries."""
        if self.match is None:
            outcome: Outcome = "invalid" if damage or not self.nodes else "unfinished"
            owes: dict[SideName, Debt] = {"guest": "accept"} if outcome == "unfinished" else {}
            players = dict(self.players)
            return Verdict(outcome, None, None, owes, None, players, self.rules, (), tuple(damage))
        proofs = self.proofs()
        if proofs:
            outcome = "cheated"
        elif damage:
            outcome = "invalid"
        else:
            outcome = "verified" if self._is_complete() else "unfinished"
        round = awaiting(self.round, self.position.turn)
        bodies = self._introductions()
        times = filter(None, (body.time for body in bodies.values()))
        has_begun = round.host.commitment or round.guest.commitment
        return Verdict(
            verdict=outcome,
            winner=None if outcome == "invalid" else self._winner(),
            cheater=proofs[0].side if proofs else None,
            owes=self._debts() if outcome == "unfinished" else {},
            match=self.match,
            players=dict(self.players),
            rules=self.rules,
            rounds=(*self.position.past, round) if has_begun else self.position.past,
            findings=(*proofs, *damage, *map(self._with_key, self._remarks())),
            # The later of the two sides' times is taken. An offer may wait a long time to be
            # accepted, and a clock that has failed usually shows a time in the past.
            date=max(times, default=None),
            one_computer=all(body.remark("one_computer") is True for body in bodies.values()),
            own_names={side: body.own_name for side, body in bodies.items() if body.own_name},
        )

    def _attach(self, node: Node) -> None:
        """What is asked for many times at each move is worked out once for each entry."""
        super()._attach(node)
        for name in ("position", "_ended", "_proofs"):
            vars(self).pop(name, None)

    @cached_property
    def _ended(self) -> set[SideName]:
        ended = {node.side for node in self.closes}
        for keeper in filter(self._made_last_reveal, keepers := self.position.rules.keepers):
            ended.update((keeper,) if OTHER[keeper] in keepers else SIDES)
        return ended

    def _introductions(self) -> dict[SideName, Introduction]:
        bodies = {node.side: node.entry.body for node in islice(self.nodes.values(), len(SIDES))}
        return {side: body for side, body in bodies.items() if isinstance(body, Introduction)}

    @cached_property
    def _proofs(self) -> list[Finding]:
        false_answers = [*self.position.past_lies, *self._lies_in_this_round()]
        if not false_answers and not self.fouls:
            return []
        answers = {
            (body.side, body.round, body.attempt): node.place
            for node in self.tip.path()
            if isinstance(body := node.entry.body, Answer)
        }
        by_depth = [(node.place, self._finding_for(node)) for node in self.fouls]
        for lie in false_answers:
            assert lie.side and lie.round and lie.attempt
            by_depth.append((answers[lie.side, lie.round, lie.attempt], lie))
        by_depth.sort(key=lambda proof: (proof[0], proof[1].side == "guest"))
        return [self._with_key(finding) for _, finding in by_depth]

    def _closes(self) -> Iterator[tuple[Node, Close]]:
        for node in self.closes:
            assert isinstance(node.entry.body, Close)
            yield node, node.entry.body

    def _resigners(self) -> set[SideName]:
        return {close.side for _, close in self._closes() if close.reason == "resign"}

    def _made_last_reveal(self, side: SideName) -> bool:
        position = self.tip.position
        return position.round.hand(side).secret is not None and position.is_last_round

    def _lies_in_this_round(self) -> Iterator[Finding]:
        round = self.round
        for side in SIDES:
            attempts = round.hand(OTHER[side]).attempts
            if round.hand(side).secret is not None:
                yield from lies(round, side)
            elif number := first_impossible(self.position.rules, attempts):
                given = attempts[number - 1]
                yield Finding(
                    "impossible_answer",
                    side,
                    round=round.round,
                    attempt=number,
                    guess=given.guess,
                    given=given.answer,
                )

    def _is_complete(self) -> bool:
        return (
            not self.is_split
            and (self.position.is_played_out or bool(self._resigners()))
            and all(self.has_ended(side) and self.has_revealed(side) for side in SIDES)
        )

    def _winner(self) -> SideName | None:
        winner = self.winner_if_fair()
        return winner if winner and self.has_revealed(winner) else None

    def _debts(self) -> dict[SideName, Debt]:
        debts: dict[SideName, Debt] = {}
        if self.is_split:
            return debts
        turn = None if self._resigners() else self.position.turn
        for side in SIDES:
            if turn and turn.side == side and turn.due != "reveal":
                debts[side] = turn.due
            elif not self.has_revealed(side) and (self.closes or (turn and turn.side == side)):
                debts[side] = "reveal"
            elif self._resigners() and not self.has_ended(side):
                debts[side] = "close"
        return debts

    def _remarks(self) -> Iterator[Finding]:
        for side in SIDES:
            yield from closes.findings(self, side)
            if self._is_in_conflict(side):
                yield Finding("conflict", side)
        if self.is_split:
            yield Finding("split", round=self.position.round.round)
        if self.players["host"].key == self.players["guest"].key:
            yield Finding("same_key")

    def _is_in_conflict(self, side: SideName) -> bool:
        """Whether the side has signed entries that conflict with each other.

        A side's entries should all lie on one path, with nothing after its close or last reveal.
        """
        if len(self.heads) == 1 and not self.closes:
            return False
        own = [node for node in self.nodes.values() if node.side == side]
        if close := next((node for node in self.closes if node.side == side), None):
            on_path = sum(node.side == side for node in close.path())
            if on_path < len(own) or self._made_last_reveal(side):
                return True
        return max(Counter(node.parent for node in own).values()) > 1

    def _finding_for(self, foul: Node) -> Finding:
        assert foul.foul
        turn = foul.position.turn
        attempt = turn.attempt if turn and foul.foul == "illegal_move" else None
        return Finding(foul.foul, foul.side, round=foul.position.round.round, attempt=attempt)

    def _with_key(self, finding: Finding) -> Finding:
        return replace(finding, key=self.players[finding.side].key) if finding.side else finding
