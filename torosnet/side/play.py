"""One side's conduct in one match: when it signs, how long it waits, and when it is done."""

from collections.abc import Iterator
from typing import Literal

from torosnet.core.crypto import SigningKey
from torosnet.core.position import Turn
from torosnet.core.rules import OTHER
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError, StorageError
from torosnet.side import events, narration
from torosnet.side.actions import Note
from torosnet.side.effects import Conclude, Effect, Save, Saved, Send, Standing
from torosnet.side.exchange import Exchange
from torosnet.side.ledger import Ledger
from torosnet.side.setup import Setup
from torosnet.side.timer import Timer

# Seconds to wait for what needs no person.
ACCEPT_TIME = 5.0
ANSWER_TIME = 20.0
CLOSE_TIME = 3.0
RECEIPT_TIME = 20.0
MAX_PEER_FAULTS = 3


class Play:
    """`news` gathers what happened, for the Side to tell its seats."""

    def __init__(self, setup: Setup, key: SigningKey, saved: Saved) -> None:
        self.ledger = Ledger(setup.side, key, saved)
        self.referee = self.ledger.referee
        self.exchange: Exchange | None = None
        self.news: list[events.Event] = []
        self.pencil = saved.pencil
        self.has_begun = False
        # Nothing is asked or signed until then: a restored backup may be behind.
        self.has_caught_up = False
        self.verdict: Verdict | None = None
        self.is_done = False
        self.peer_faults = 0
        self._setup = setup
        self._side, self._other = setup.side, OTHER[setup.side]
        self._outbox: list[bytes] = []
        self._conclusion: Conclude | None = None
        self._saved_pencil = saved.pencil
        self._narrator = narration.Narrator(self.referee)
        self._chosen_secrets = {1: setup.first_secret} if setup.first_secret else {}
        self._chosen_guess: tuple[int, Turn, str | None] | None = None
        self._is_delivered = saved.standing == "done"
        self._timer = Timer()

    @property
    def is_linked(self) -> bool:
        return self.exchange is not None and self.exchange.is_caught_up

    @property
    def is_live(self) -> bool:
        """Whether we may still write moves."""
        return self.has_begun and not self.verdict and not self.referee.has_ended(self._side)

    @property
    def round_number(self) -> int:
        return self.referee.position.round.round if self.referee.match else 1

    @property
    def question(self) -> events.NeedSecret | events.YourTurn | None:
        """What the match needs from a person or a bot now."""
        if not self.is_live or not self.has_caught_up:
            return None
        round, turn = self.referee.position.round, self.ledger.our_turn
        hand = round.hand(self._side)
        if hand.commitment is None and round.round not in self._chosen_secrets:
            return events.NeedSecret(round.round)
        if turn and turn.due == "guess" and not self._has_chosen_guess(turn):
            return events.YourTurn(round.round, len(hand.attempts) + 1, hand.attempts)
        return None

    @property
    def secret(self) -> str | None:
        opening = self.ledger.opening
        return opening.secret if opening else self._chosen_secrets.get(self.round_number)

    @property
    def deadline(self) -> float | None:
        limit = self._time_limit()
        return None if limit is None else self._timer.deadline(limit)

    def choose_secret(self, secret: str) -> None:
        self._chosen_secrets[self.round_number] = secret

    def choose_guess(self, guess: str | None) -> None:
        """Play a guess, or give up with None, as soon as the link allows."""
        assert self.ledger.our_turn
        self._chosen_guess = (self.round_number, self.ledger.our_turn, guess)

    def note(self, note: Note) -> None:
        self.pencil = self.pencil.with_note(note, self.referee.position)
        self.news.append(events.Notes(self.pencil.notes))

    def close(self, reason: Literal["resign", "leave"]) -> None:
        has_ended = self.referee.has_ended(self._side)
        if not has_ended:
            self.ledger.close(reason)
        if has_ended or not self.exchange:
            self._conclude("finished", "done" if self._is_delivered else "undelivered")

    def stop(self, reason: events.Ending) -> None:
        """Stop here, signing nothing. A match that we have not closed stays resumable."""
        if self.referee.match and not self.is_done:
            is_open = not self.verdict and not self._is_closing
            self._conclude(reason, "open" if is_open else "undelivered")
        self.is_done = True

    def time_out(self) -> None:
        question = self.question
        if self.verdict or self._is_closing:
            self.stop("finished")
        elif question and self.is_linked:
            self._move_for_the_late(question)
        elif self.is_live and self.referee.position.is_beaten(self._other):
            self.ledger.close("leave")
            self._conclude("timeout", "undelivered")
        else:
            self.stop("timeout")

    def advance(self, now: float, team: tuple[str, ...] | None) -> None:
        """Do all that is now possible. `team` is None until it is ready to start."""
        if team is not None and self._setup.rules and not self.referee.nodes:
            self.ledger.offer(self._setup.rules, self._setup.name, team)
        if self.exchange:
            self._outbox += self.exchange.catch_up()
        if not self.has_begun:
            self._begin(team)
        if self.has_begun and not self.is_done:
            self.has_caught_up |= self.is_linked
            self._sign_what_is_due()
            self._conclude_if_over()
            if self.peer_faults >= MAX_PEER_FAULTS:
                self.stop("fault")
        if self.exchange:
            self._outbox += self._messages(self.exchange)
        step: tuple[int, ...] = (len(self.referee), self.verdict is None)
        if self.exchange and not self._needs_a_person:
            # While the other side catches up on a slow link, only its count of entries grows.
            step += (self.exchange.their_count,)
        self._timer.update(now, step, self.exchange, is_linked=self.is_linked)

    def take_effects(self) -> list[Effect]:
        """Saves come first."""
        effects: list[Effect] = list(filter(None, [self.ledger.to_save(), self._conclusion]))
        if self.pencil is not self._saved_pencil:
            effects.append(Save(self.referee, pencil=self.pencil))
        effects += map(Send, self._outbox)
        self._conclusion, self._saved_pencil, self._outbox = None, self.pencil, []
        return effects

    @property
    def _is_closing(self) -> bool:
        """Whether the match is settled for us, and only the other side's close could add to it."""
        return self.referee.has_closed(self._side) or bool(self.referee.proofs())

    @property
    def _needs_a_person(self) -> bool:
        turn = self.referee.position.turn if self.is_live else None
        return turn is not None and turn.due in ("commit", "guess")

    def _begin(self, team: tuple[str, ...] | None) -> None:
        referee, exchange = self.referee, self.exchange
        if referee.rules and (typed := self._chosen_secrets.get(1)):
            self._chosen_secrets[1] = referee.rules.read(typed)
        if self._side == "guest" and len(referee) == 1 and self.is_linked and team is not None:
            self.ledger.accept(self._setup.name, team)
        if not referee.match:
            return
        # A guest's match begins when the host shows that ours is the accept that it took.
        is_confirmed = len(referee) > 2 or (exchange and exchange.they_hold(referee.match))
        if self._side == "host" or is_confirmed:
            self.has_begun = True
            self.news.insert(0, narration.match_started(referee, self._side))

    def _sign_what_is_due(self) -> None:
        referee = self.referee
        while self.is_live and not referee.is_split:
            if referee.proofs() or (self.is_linked and referee.has_closed(self._other)):
                self.ledger.close("leave")
            elif not self.is_linked or not self._make_our_move():
                break
        self.news += self._narrator.news()

    def _make_our_move(self) -> bool:
        turn = self.ledger.our_turn
        try:
            if turn is None:
                return False
            if turn.due == "answer":
                self.ledger.answer(turn, self._setup.scorer)
            elif turn.due == "reveal":
                self.ledger.reveal()
            elif turn.due == "commit" and self.round_number in self._chosen_secrets:
                self.ledger.commit(self._chosen_secrets[self.round_number])
            elif self._chosen_guess and self._has_chosen_guess(turn):
                guess = self._chosen_guess[2]
                self.ledger.give_up() if guess is None else self.ledger.guess(turn, guess)
            else:
                return False
        except StorageError as error:
            self.news.append(events.Error.of(error))
            self.stop("fault")
        return True

    def _has_chosen_guess(self, turn: Turn) -> bool:
        return (self._chosen_guess or ())[:2] == (self.round_number, turn)

    def _move_for_the_late(self, question: events.NeedSecret | events.YourTurn) -> None:
        if isinstance(question, events.NeedSecret):
            self.choose_secret(self.referee.position.rules.draw())
            late = N_("Time ran out, so your secret was drawn at random.")
        else:
            self.choose_guess(None)
            late = N_("Time ran out, so you give up this round.")
        self.news.append(events.Error.of(InputError("out_of_time", late)))
        self._timer = Timer()

    def _conclude_if_over(self) -> None:
        referee = self.referee
        if self.is_done or not (referee.is_split or referee.has_ended(self._side)):
            return
        if referee.is_split or (not self.exchange and referee.proofs()):
            self._conclude("finished", "undelivered")
        elif referee.has_ended(self._other):
            self._is_delivered |= self._they_hold_all_we_signed()
            if self._is_delivered or not self.verdict:
                self._conclude("finished", "done" if self._is_delivered else "open")
                self.is_done = self._is_delivered

    def _they_hold_all_we_signed(self) -> bool:
        ours = [head for head in self.referee.heads if self.referee.nodes[head].side == self._side]
        return all(self.exchange and self.exchange.they_hold(head) for head in ours)

    def _conclude(self, reason: events.Ending, standing: Standing) -> None:
        verdict = self.referee.verdict()
        self._conclusion = Conclude(self.referee, verdict, standing)
        if not self.verdict:
            self.news += self._narrator.news()
            resumable = standing == "open" and reason != "finished"
            self.news.append(narration.match_over(verdict, reason, resumable=resumable))
        self.verdict, self.is_done = verdict, True

    def _messages(self, exchange: Exchange) -> Iterator[bytes]:
        yield from exchange.fresh_entries()
        # Heads are a receipt: for the accept, and for the end of the match.
        if self.verdict or (self._side == "host" and len(self.referee) == 2):
            yield from exchange.heads()

    def _time_limit(self) -> float | None:
        if self.is_done:
            return None
        if not self.has_begun:
            return ACCEPT_TIME if self.exchange else None
        if self.verdict:
            return RECEIPT_TIME
        if self._is_closing:
            return CLOSE_TIME if self.exchange else RECEIPT_TIME
        if not self.exchange:
            return self._setup.absence
        if self.is_linked and self.question:
            return self._setup.our_time
        return self._setup.their_time if self.is_linked and self._needs_a_person else ANSWER_TIME
