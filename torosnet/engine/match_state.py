"""The state of one match for our side: when to sign, how long to wait, and when it is over."""

from collections.abc import Iterator
from math import ceil
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from torosnet import events
from torosnet.actions import Note
from torosnet.core import closes
from torosnet.core.board import Board
from torosnet.core.crypto import SigningKey
from torosnet.core.entries import StatedWhy
from torosnet.core.position import Turn
from torosnet.core.rules import OTHER
from torosnet.core.verdict import Verdict
from torosnet.engine import leaving, match_events
from torosnet.engine.config import SideConfig
from torosnet.engine.effects import Completion, Conclude, Effect, Save, SavedMatch, Send
from torosnet.engine.hints import Hints, notes_for
from torosnet.engine.leaving import Absence, Leaving
from torosnet.engine.machine import Lifecycle
from torosnet.engine.signer import Signer
from torosnet.engine.sync import Sync
from torosnet.engine.timing import Timer
from torosnet.errors import N_, InputError, StorageError

# Seconds to wait for the steps that the other side's program takes without asking a person.
ACCEPT_TIME = 5.0
ANSWER_TIME = 20.0
CLOSE_TIME = 3.0
RECEIPT_TIME = 20.0
MAX_PEER_FAULTS = 3
# Seconds after which an answer or a reveal that has not come is said to be overdue.
OVERDUE_TIME = 2.0
# At a party, the match is lost when our time runs out this many times in a row.
MOST_TIMEOUTS = 3

Stage = Literal["opening", "syncing", "playing", "delivering", "done", "called off"]

LIFECYCLE: dict[Stage, dict[str, Stage]] = {
    # The offer has yet to be accepted.
    "opening": {"begin": "syncing", "stop": "called off"},
    # We have yet to catch up with the other side. Our copy may be an old backup, so no move is
    # asked for or signed.
    "syncing": {"catch up": "playing", "await receipt": "delivering", "stop": "done"},
    # Moves are asked for, even if the link is lost later.
    "playing": {"await receipt": "delivering", "stop": "done"},
    # There is a verdict, and we wait for the other side to show that it holds our last entry.
    "delivering": {"stop": "done"},
    "done": {"stop": "done"},
    # We stopped before the match began, or before a stored match was resumed. In the second case
    # "begin" may still follow, so that the seats are told which match it was.
    "called off": {"begin": "done", "stop": "called off"},
}


class _ChosenGuess(Struct, frozen=True):
    """The guess that we will sign at this turn. With None, we give up."""

    round: int
    turn: Turn
    guess: str | None
    by_clock: bool


class MatchState:
    """Our side's part in one match. `news` gathers the events that the seats are yet to hear."""

    def __init__(self, config: SideConfig, key: SigningKey, saved: SavedMatch) -> None:
        self.signer = Signer(config.side, key, saved, trusts=config.one_process)
        self.referee = self.signer.referee
        self.sync: Sync | None = None
        self.news: list[events.Event] = []
        self.notes = saved.notes
        self.verdict: Verdict | None = None
        self.peer_faults = 0
        self.their_hints = 0
        # While a party is paused, no time runs out for a person.
        self.is_clock_stopped = False
        self.has_party_ruled = False
        # When the party will end the match, if it has said so.
        self.ends_at: float | None = None
        # A secret that is stored was chosen on a phone that showed the match.
        self.is_unshown = config.waits_to_be_shown and not saved.openings
        self._config, self._lifecycle = config, Lifecycle(LIFECYCLE)
        # These three are read at every step, so `_take` keeps them up to date.
        self.stage = self._lifecycle.stage
        self.has_begun = self.is_done = False
        self._side, self._other = config.side, OTHER[config.side]
        self._outbox: list[bytes] = []
        self._conclusion: Conclude | None = None
        self._saved_notes = saved.notes
        self._events = match_events.EventCursor(self.referee)
        self._chosen_secrets = {1: config.first_secret} if config.first_secret else {}
        self._round_drawn_by_clock: int | None = None
        self._chosen_guess: _ChosenGuess | None = None
        self._absence = Absence(saved.notes.gone_since, config.unix_time())
        self._is_delivered = saved.standing == "done"
        self._timer = Timer()
        self._hints = Hints()

    @property
    def is_linked(self) -> bool:
        return self.sync is not None and self.sync.is_caught_up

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
        if not self.is_live or self.stage == "syncing":
            return None
        round, turn = self.referee.position.round, self.signer.our_turn
        hand = round.hand(self._side)
        keeps = self._side in self.referee.position.rules.keepers
        if keeps and hand.commitment is None and round.round not in self._chosen_secrets:
            return events.NeedSecret(round.round)
        if turn and turn.due == "guess" and not self._guess_for_this_turn:
            return events.YourTurn(round.round, len(hand.attempts) + 1, hand.attempts)
        return None

    @property
    def secret(self) -> str | None:
        opening = self.signer.opening
        return opening.secret if opening else self._chosen_secrets.get(self.round_number)

    @property
    def unsent_guess(self) -> str | None:
        chosen = self._guess_for_this_turn
        return chosen.guess if chosen else None

    @property
    def allows_hints(self) -> bool:
        """Whether we may take hints: either the rules allow them, or the other side is a bot."""
        referee = self.referee
        return referee.position.rules.hints or self._other in referee.bots

    @property
    def hint(self) -> events.Hint | None:
        if not self.is_live:
            return None
        round = self.referee.position.round
        return self._hints.on_show(round.round, round.hand(self._side).attempts)

    @property
    def deadline(self) -> float | None:
        limit = self._time_limit()
        return None if limit is None else self._timer.deadline(limit)

    @property
    def clock(self) -> int | None:
        offer = self.referee.offer
        return offer.clock if offer else None

    def seconds_left(self, now: float) -> int | None:
        """The seconds left for the move that is due from either side, or None if it is untimed."""
        move_time = (
            self._config.move_time if self._config.move_time and self._time_limit() else None
        )
        limit = _shortest(move_time, self.clock)
        is_timed = limit and self._is_clock_running and self._needs_a_person
        ends = (limit and is_timed and self._timer.deadline(limit), self.is_live and self.ends_at)
        end = min(filter(None, ends), default=None)
        return None if end is None else max(0, ceil(end - now))

    def is_overdue(self, now: float) -> bool:
        """Whether the other side's program is holding back an answer or a reveal."""
        is_awaited = self._is_their_move and not self._needs_a_person
        return is_awaited and self.is_linked and self._timer.waited(now) >= OVERDUE_TIME

    def leaving(self, now: float) -> Leaving | None:
        """What it would mean to leave now, or None if we have no match to leave."""
        referee = self.referee
        if not referee.match or self.verdict or referee.has_ended(self._side):
            return None
        if self.is_linked:
            return leaving.while_linked(referee, self._side, self._timer.waited(now))
        if self.signer.has_lost_secret:
            return "secret_lost"
        gone = self._absence.seconds(now)
        return leaving.while_apart(referee, self._side, gone, has_moved=self._has_unsent_move)

    def next_change(self, now: float) -> float | None:
        """When the mere passing of time next changes `is_overdue` or `leaving`."""
        if self.is_live and (gone := self._absence.seconds(now)) is not None:
            return now + leaving.PATIENCE - gone if gone < leaving.PATIENCE else None
        if not (self._is_their_move and self._is_clock_running):
            return None
        limit = leaving.PATIENCE if self._needs_a_person else OVERDUE_TIME
        return moment if (moment := self._timer.deadline(limit)) > now else None

    @property
    def moves_by_clock(self) -> int:
        return closes.moves_by_clock(self.referee, self._side) if self.is_live else 0

    def choose_secret(self, secret: str) -> None:
        self._chosen_secrets[self.round_number] = secret

    def choose_guess(self, guess: str | None, *, by_clock: bool = False) -> None:
        """Play a guess, or give up with None, as soon as the link allows."""
        assert self.signer.our_turn
        self._chosen_guess = _ChosenGuess(self.round_number, self.signer.our_turn, guess, by_clock)

    def take_back(self) -> None:
        if self.unsent_guess:
            self._chosen_guess = None

    @property
    def notes_from_hint(self) -> list[Note]:
        if not (hint := self.hint):
            return []
        return notes_for(hint, self.notes.notes_in(self.round_number), self.referee.position.rules)

    def note(self, *notes: Note) -> None:
        self.notes = self.notes.with_notes(notes, self.referee.position.rules, self.round_number)
        self.news.append(events.Notes(self.notes.notes))

    def take_hint(self, now: float) -> None:
        position = self.referee.position
        board = Board(position.rules, position.round.hand(self._side).attempts, self.round_number)
        self.news.append(self._hints.take(board, now))
        self.notes = replace(self.notes, hints=self.notes.hints + 1)

    def leave(self, now: float) -> None:
        match meaning := self.leaving(now):
            case "resign":
                self.close("resign")
            case "win" | "early" | None:
                self.close("leave")
            case _:
                if meaning == "claim" and self._has_unsent_move:
                    # The claim needs the record to show that the next move is theirs.
                    self._make_our_move()
                self.close("leave", meaning)

    def close(self, reason: Literal["resign", "leave"], why: StatedWhy | None = None) -> None:
        has_ended = self.referee.has_ended(self._side)
        if not has_ended:
            self.signer.close(reason, why)
        if (has_ended or not self.sync) and not self._awaits_a_ruling:
            self._conclude("finished", "done" if self._is_delivered else "undelivered")

    def stop(self, reason: events.Ending) -> None:
        """Stop here, signing nothing. A match that we have not closed stays resumable."""
        if self.referee.match and not self.is_done:
            is_open = not self.verdict and not self._is_closing
            self._conclude(reason, "open" if is_open else "undelivered")
        self._take("stop")

    def time_out(self, now: float) -> None:
        question = self.question
        if self.stage == "delivering" or self._is_closing:
            self.stop("finished")
        elif question and self.is_linked:
            self._move_on_timeout(question)
        elif self.is_live and self.referee.position.is_beaten(self._other):
            self.signer.close("leave")
            self._conclude("timeout", "undelivered")
        else:
            self._notice_absence(now)
            self.stop("timeout")

    def advance(self, now: float, team: tuple[str, ...] | None) -> None:
        """Take every step that is now possible: catch up, sign what is due, and conclude.

        `team` holds our teammates' names. It is None until our side is ready to start.
        """
        if team is not None and self._config.rules and not self.referee.nodes:
            self.signer.offer(self._config.rules, self._config.name, team, self._config.ext())
        if self.sync:
            self._outbox += self.sync.catch_up()
        if not self.has_begun:
            self._begin(team)
        if self.has_begun and not self.is_done:
            if self.stage == "syncing" and self.is_linked:
                self._take("catch up")
            self._sign_what_is_due(now)
            self._follow_absence(now)
            self._conclude_if_over()
            # At a party, to stop would be to lose the match by a walkover.
            if self.peer_faults >= MAX_PEER_FAULTS and not self._config.pairing:
                self.stop("fault")
        if self.sync:
            self._outbox += self._messages(self.sync)
        step: tuple[int, ...] = (len(self.referee), self.verdict is None)
        if self.sync and not self._needs_a_person:
            # While the other side catches up over a slow link, the only sign of progress is that
            # its count of entries grows. So that growth restarts the timer too.
            step += (self.sync.their_count,)
        self._timer.update(now, step, self.sync, is_linked=self._is_clock_running)

    def take_effects(self) -> list[Effect]:
        """Return the pending effects and clear them. Writes come before the messages to send."""
        effects: list[Effect] = list(filter(None, [self.signer.to_save(), self._conclusion]))
        if self.notes is not self._saved_notes:
            effects.append(Save(self.referee, notes=self.notes))
        effects += map(Send, self._outbox)
        self._conclusion, self._saved_notes, self._outbox = None, self.notes, []
        return effects

    @property
    def _guess_for_this_turn(self) -> _ChosenGuess | None:
        chosen = self._chosen_guess
        if chosen and chosen.turn == self.signer.our_turn and chosen.round == self.round_number:
            return chosen
        return None

    @property
    def _has_unsent_move(self) -> bool:
        """Whether the secret or the guess that is due from us is chosen, and waits for the link."""
        turn = self.signer.our_turn if self.stage == "playing" else None
        if turn and turn.due == "commit":
            return self.round_number in self._chosen_secrets
        return bool(turn and self.unsent_guess)

    @property
    def _is_their_move(self) -> bool:
        turn = self.referee.position.turn if self.is_live else None
        return turn is not None and turn.side == self._other

    @property
    def _is_clock_running(self) -> bool:
        is_stopped = self.is_clock_stopped or self.is_unshown
        return self.is_linked and not (is_stopped and self._needs_a_person)

    @property
    def _awaits_a_ruling(self) -> bool:
        """Whether we have closed an undecided match at a party, and await the party's result."""
        referee = self.referee
        if not self._config.pairing or self.has_party_ruled or not referee.has_closed(self._side):
            return False
        return not (referee.winner_if_fair() or referee.proofs() or referee.position.is_played_out)

    @property
    def _is_closing(self) -> bool:
        """Whether the match is settled for us, and only the other side's close could add to it."""
        return self.referee.has_closed(self._side) or bool(self.referee.proofs())

    @property
    def _needs_a_person(self) -> bool:
        turn = self.referee.position.turn if self.is_live else None
        return turn is not None and turn.due in ("commit", "guess")

    @property
    def _may_spend_an_attempt(self) -> bool:
        """Whether running out of time should cost us one attempt instead of the whole round.

        It does if the limit that ran out was the match's clock, not a shorter limit of our own, and
        we can still win or draw the round.
        """
        is_the_clock = self.clock and self.clock == _shortest(self._config.our_time, self.clock)
        return bool(is_the_clock) and self.referee.position.attempts_to_draw(self._side) != 0

    def _take(self, step: str) -> None:
        self._lifecycle.take(step)
        self.stage = self._lifecycle.stage
        self.has_begun = self.stage not in ("opening", "called off")
        self.is_done = self.stage in ("done", "called off")

    def _begin(self, team: tuple[str, ...] | None) -> None:
        referee, sync = self.referee, self.sync
        if referee.rules and (typed := self._chosen_secrets.get(1)):
            self._chosen_secrets[1] = referee.rules.read(typed)
        if self._side == "guest" and len(referee) == 1 and self.is_linked and team is not None:
            self.signer.accept(self._config.name, team, self._config.ext())
        if not referee.match:
            return
        # The host takes only one accept, and it might be another guest's. So a guest's match begins
        # only when the host shows that it holds ours.
        is_confirmed = len(referee) > 2 or (sync and sync.they_hold(referee.match))
        if self._side == "host" or is_confirmed:
            self._take("begin")
            self.news.insert(0, match_events.match_started(referee, self._side))

    def _follow_absence(self, now: float) -> None:
        if self.is_linked:
            self._absence.end()
            self._note_absence()
        elif self.is_live and not self._config.one_computer:
            self._notice_absence(now)

    def _notice_absence(self, now: float) -> None:
        self._absence.notice(now, self._config.unix_time())
        self._note_absence()

    def _note_absence(self) -> None:
        """Store when the opponent's absence began, so that `torosnet leave` can use it later.

        A party times absences itself, so nothing is stored for its matches.
        """
        if self.notes.gone_since != self._absence.since and not self._config.pairing:
            self.notes = replace(self.notes, gone_since=self._absence.since)

    def _may_claim_in_reply(self, now: float) -> bool:
        """Whether we may claim the win in reply to the other side's leaving.

        A side that leaves while it is behind concedes the match. It is excused if it lost its
        secret, or if it says that we kept it waiting and had not itself been gone for long.
        """
        position = self.referee.position
        left = next(closes.findings(self.referee, self._other), None)
        if self._config.pairing or self.referee.winner_if_fair() or not left:
            return False
        were_they_gone = (self._absence.seconds(now) or 0) >= leaving.PATIENCE
        is_excused = left.why == "secret_lost" or (left.why == "waited" and not were_they_gone)
        return position.is_behind(self._other) and not is_excused

    def _sign_what_is_due(self, now: float) -> None:
        referee = self.referee
        while self.is_live and not referee.is_split:
            if referee.proofs() or (self.is_linked and referee.has_closed(self._other)):
                self.signer.close("leave", "claim" if self._may_claim_in_reply(now) else None)
            elif not self.is_linked or not self._make_our_move():
                break
        self.news += self._events.news()

    def _make_our_move(self) -> bool:
        turn = self.signer.our_turn
        try:
            if turn is None:
                return False
            if turn.due == "answer":
                self.signer.answer(turn, self._config.scorer)
            elif turn.due == "reveal":
                self.signer.reveal()
            elif turn.due == "commit" and self.round_number in self._chosen_secrets:
                by_clock = self._round_drawn_by_clock == self.round_number
                self.signer.commit(self._chosen_secrets[self.round_number], by_clock=by_clock)
            elif (chosen := self._guess_for_this_turn) and chosen.guess:
                self.signer.guess(turn, chosen.guess, by_clock=chosen.by_clock)
            elif chosen:
                self.signer.give_up(by_clock=chosen.by_clock)
            else:
                return False
        except StorageError as error:
            self.news.append(events.Error.of(error))
            self.stop("fault")
        return True

    def _move_on_timeout(self, question: events.NeedSecret | events.YourTurn) -> None:
        # Only a party counts the moves that the clock makes.
        by_clock = self._config.pairing is not None
        if by_clock and self._has_run_out_for_good(question):
            self._close_by_clock()
            return
        if isinstance(question, events.NeedSecret):
            self.choose_secret(self.referee.position.rules.draw())
            self._round_drawn_by_clock = self.round_number if by_clock else None
            late = N_("Time ran out, so your secret was drawn at random.")
        elif self._may_spend_an_attempt:
            # Repeat the last guess, if there is one. That reveals nothing new, so the player gains
            # nothing from the attempt.
            rules, tried = self.referee.position.rules, question.history
            self.choose_guess(tried[-1].guess if tried else rules.draw(), by_clock=by_clock)
            late = N_("Time ran out, so an attempt was spent for you.")
        else:
            self.choose_guess(None, by_clock=by_clock)
            late = N_("Time ran out, so you give up this round.")
        self.news.append(events.Error.of(InputError("out_of_time", late)))
        if by_clock and self.moves_by_clock + 2 == MOST_TIMEOUTS:
            warning = N_("Your time has run out twice in a row. Once more, and you lose the match.")
            self.news.append(events.Error.of(InputError("last_warning", warning)))
        self._timer = Timer()

    def _has_run_out_for_good(self, question: events.NeedSecret | events.YourTurn) -> bool:
        """Whether this timeout should end our match at a party.

        It does after `MOST_TIMEOUTS` in a row. It also does at our last possible guess if nobody
        has made a move in time, or a very short match could give points without anyone playing.
        """
        position = self.referee.position
        is_last_move = isinstance(question, events.YourTurn) and position.is_last_round
        is_last_move &= position.next_attempt(self._side) == position.rules.max_attempts
        is_unplayed = is_last_move and closes.has_nobody_moved(self.referee)
        return is_unplayed or self.moves_by_clock + 1 >= MOST_TIMEOUTS

    def _close_by_clock(self) -> None:
        """End the match because our time keeps running out.

        Normally we resign. We leave instead if we have already won, so as to keep the win, or if
        the opponent has been just as idle, so as not to give them one.
        """
        referee = self.referee
        has_won = referee.position.is_beaten(self._other)
        is_void = closes.are_both_idle(referee, self._side)
        self.close("leave" if has_won or is_void else "resign", "clock")

    def _conclude_if_over(self) -> None:
        referee = self.referee
        has_ended = referee.has_ended(self._side) and not self._awaits_a_ruling
        if self.is_done or not (referee.is_split or has_ended):
            return
        if referee.is_split or (not self.sync and referee.proofs()):
            self._conclude("finished", "undelivered")
        elif referee.has_ended(self._other):
            self._is_delivered |= self._they_hold_all_we_signed()
            if self._is_delivered:
                self._conclude("finished", "done")
            elif not self.verdict:
                self._conclude("finished", "open", then="await receipt")

    def _they_hold_all_we_signed(self) -> bool:
        ours = [head for head in self.referee.heads if self.referee.nodes[head].side == self._side]
        return all(self.sync and self.sync.they_hold(head) for head in ours)

    def _conclude(self, reason: events.Ending, standing: Completion, then: str = "stop") -> None:
        verdict = self.referee.verdict()
        self._conclusion = Conclude(self.referee, verdict, standing)
        if not self.verdict:
            self.news += self._events.news()
            resumable = standing == "open" and reason != "finished"
            self.news.append(match_events.match_over(verdict, reason, resumable=resumable))
        self.verdict = verdict
        self._take(then)

    def _messages(self, sync: Sync) -> Iterator[bytes]:
        yield from sync.fresh_entries()
        # Sending our heads shows the other side which entries we hold. The host sends them to
        # confirm the accept, and both sides send them to confirm the last entries of the match.
        if self.verdict or (self._side == "host" and len(self.referee) == 2):
            yield from sync.heads()

    def _time_limit(self) -> float | None:
        if self.is_done or self._awaits_a_ruling:
            return None
        if not self.has_begun:
            return ACCEPT_TIME if self.sync else None
        if self.stage == "delivering":
            return RECEIPT_TIME
        if self._is_closing:
            return CLOSE_TIME if self.sync else RECEIPT_TIME
        if not self.sync:
            return self._config.absence
        if self.is_linked and not self._is_clock_running:
            return None
        if self.is_linked and self.question:
            return _shortest(self._config.our_time, self.clock)
        if self._config.pairing:
            # The party decides how long to wait for the other side.
            return None
        return self._config.their_time if self.is_linked and self._needs_a_person else ANSWER_TIME


def _shortest(*limits: float | None) -> float | None:
    return min(filter(None, limits), default=None)
