"""One side of a match: its team, its seats, and its link to the other side."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from torosnet import actions, events
from torosnet.core.crypto import SigningKey
from torosnet.core.names import tidy_text
from torosnet.core.referee import Referee
from torosnet.core.rules import SideName
from torosnet.core.verdict import Player
from torosnet.engine import match_events, permissions
from torosnet.engine.config import SideConfig
from torosnet.engine.effects import Effect, SavedMatch
from torosnet.engine.leaving import Leaving
from torosnet.engine.match_state import MOST_TIMEOUTS, MatchState
from torosnet.engine.peer_state import PeerState
from torosnet.engine.seats import Seats, SeatState
from torosnet.engine.team import Team
from torosnet.engine.views import Phase, View, showing
from torosnet.errors import N_, InputError, TorosnetError


class Side:
    """A player's state machine: it checks each seat's actions, and gives each its view.

    Only its methods change it. The stages of its match are in `match_state.LIFECYCLE`.
    """

    def __init__(
        self, config: SideConfig, key: SigningKey, saved: SavedMatch | None = None
    ) -> None:
        self.config, self.key = config, key
        self._team = Team(None if config.has_no_captain else config.name, config.team_size)
        self._peer = PeerState(config, key, saved or SavedMatch())
        self._is_ready = bool(self.referee.match) or (self._team.is_full and not config.is_vacant)
        self._is_ready |= config.has_no_captain
        self._seats = Seats()
        self._teammates: set[int] = set()
        self._follow_the_team()
        self._has_quit = self._could_claim = self.is_leaving_the_party = False
        self._next_change: float | None = None
        self._walkover: SideName | None = None

    @property
    def is_ready(self) -> bool:
        """Whether its players are all there, or its captain has started without them."""
        return self._is_ready

    @property
    def is_team_full(self) -> bool:
        """A party decides for itself who is in a team."""
        return self._team.is_full and not self.config.has_no_captain

    @property
    def has_begun(self) -> bool:
        return self._state.has_begun

    @property
    def paused_by(self) -> events.PauseReason | None:
        return self._peer.paused_by

    @property
    def referee(self) -> Referee:
        return self._state.referee

    @property
    def deadline(self) -> float | None:
        moments = (self._state.deadline, self._next_change)
        return min((each for each in moments if each is not None), default=None)

    @property
    def is_finished(self) -> bool:
        return self._has_quit or (self._state.is_done and not self._peer.can_rematch)

    def hand_to(self, name: str, key: SigningKey) -> None:
        """Give a vacant side its player."""
        assert self.config.is_vacant
        self.config, self.key = replace(self.config, name=name, is_vacant=False), key
        self._team = Team(name, 1)
        self._peer = PeerState(self.config, key, SavedMatch())
        self._is_ready = True

    def add_seat(self, teammate: Player | None = None) -> int:
        """Add a seat for the captain, or for a teammate if the team has room. Give its number."""
        state = self._state
        if teammate is None:
            seat = self._seats.add("captain", self.config.name)
        else:
            seat = self._seats.add("teammate", self._team.add(teammate))
            self._is_ready |= self._team.is_full
            self._teammates.add(seat)
            self._follow_the_team()
            state.news.append(events.Team(self._team.names))
        if state.has_begun:
            started = match_events.match_started(state.referee, self.config.side)
            self._seats[seat].private_news.append(started)
            if notes := state.notes.notes_in(state.round_number):
                self._seats[seat].private_news.append(events.Notes(notes))
        return seat

    def remove_seat(self, seat: int) -> None:
        holder = self._seats.pop(seat)
        if seat in self._teammates:
            self._teammates.remove(seat)
            self._team.remove(holder.name)
            self._follow_the_team()
            self._state.news.append(events.Team(self._team.names))

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        holder = self._seats[seat]
        # Someone is there, if only at the keyboard.
        self._peer.is_away = self._state.is_unshown = False
        try:
            permissions.check(action, holder.role, self._allowed(holder))
            self._carry_out(action, holder, now)
        except InputError as error:
            self.refuse(seat, error)

    def refuse(self, seat: int, error: TorosnetError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self._peer.connected(peer, key_changed=key_changed)

    def disconnected(self) -> None:
        self._peer.disconnected()

    def receive(self, data: bytes, now: float) -> None:
        self._peer.receive(data, now)

    def quit(self) -> None:
        self._has_quit |= not self.is_finished
        self._peer.quit()

    def leave(self, now: float) -> None:
        """End the match as it stands, with no seat asking."""
        self._state.leave(now)

    def start_over(self) -> None:
        """Forget a match that has not begun, because its host never stored our accept."""
        self._peer.start_over()

    def watched_by(self, names: tuple[str, ...]) -> None:
        self._peer.watched_by(names)

    def stop_the_clock(self, *, is_stopped: bool) -> None:
        self._state.is_clock_stopped = is_stopped

    def set_deadline(self, seconds: float | None, now: float) -> None:
        """Show that the party will end the match in this many seconds."""
        self._state.ends_at = None if seconds is None else now + seconds

    def set_away(self, *, is_away: bool) -> None:
        """Tell the other side whether our player's phone is locked or out of reach."""
        self._peer.is_away = is_away

    def mark_as_shown(self) -> bool:
        """Note that our player's phone has shown the match. Say whether that is news."""
        was_unshown, self._state.is_unshown = self._state.is_unshown, False
        return was_unshown

    def close_for_the_party(self) -> None:
        """Close the match, which reveals our secret, because the party is ending our pairing."""
        state = self._state
        if state.referee.match and not state.verdict:
            state.close("leave", "party")

    def take_ruling(self, walkover: SideName | None) -> None:
        """Note that the party has ended our pairing.

        `walkover` is the side that was given the win, or None if neither was.
        """
        self._walkover, self._state.has_party_ruled = walkover, True

    def effects(self, now: float) -> Iterator[Effect]:
        yield from self._advance(now)
        if (deadline := self._state.deadline) is not None and now >= deadline:
            self._peer.time_out(now)
            yield from self._advance(now)
        if self._peer.start_rematch():
            yield from self._advance(now)

    @property
    def _state(self) -> MatchState:
        return self._peer.state

    def _follow_the_team(self) -> None:
        """Where there is no fixed captain, hand that role on, so that nobody is waited for."""
        if self.config.has_no_captain:
            self._peer.is_away = not self._teammates
            for number in self._teammates:
                self._seats[number].role = (
                    "captain" if number == min(self._teammates) else "teammate"
                )

    def _advance(self, now: float) -> Iterator[Effect]:
        peer, state = self._peer, self._state
        # A party's log says who is in each of its teams.
        teammates = () if self.config.has_no_captain else self._team.names[1:]
        roster = teammates if self._is_ready else None
        peer.advance(now, roster)
        if self._play_what_is_agreed():
            peer.advance(now, roster)
        # The views are worked out afterwards, so that the other side does not wait for them.
        yield from peer.take_effects()
        self._next_change = state.next_change(now)
        self._offer_the_claim(now)
        news, state.news = state.news, []
        yield from self._seats.tell(news, partial(self._view_for, now), state.question)

    def _offer_the_claim(self, now: float) -> None:
        can_claim = not self._state.is_linked and self._leaving(now) == "claim"
        if can_claim and not self._could_claim:
            for seat in self._seats.values():
                if seat.role == "captain":
                    seat.private_news.append(events.CanClaim())
        self._could_claim = can_claim

    def _leaving(self, now: float) -> Leaving | None:
        """At a party a match must have a result, so leaving is only for taking a win."""
        meaning = self._state.leaving(now)
        return None if self.config.pairing and meaning != "win" else meaning

    def _play_what_is_agreed(self) -> bool:
        state = self._state
        if not state.has_begun:
            return False
        self._team.turn_to((state.referee.match, state.round_number, self._next_attempt))
        if self._team.agreed and isinstance(state.question, events.YourTurn):
            state.choose_guess(self._team.agreed)
            return True
        return False

    def _carry_out(self, action: actions.Action, seat: SeatState, now: float) -> None:
        state = self._state
        match action:
            case actions.Guess() | actions.Propose():
                self._put_forward(action, seat)
            case actions.Secret(typed):
                rules = state.referee.position.rules
                state.choose_secret(rules.draw() if typed is None else rules.read(typed))
            case actions.TakeBack():
                self._team.withdraw(seat.name)
                state.take_back()
            case actions.GiveUp():
                state.choose_guess(None)
            case actions.Resign() | actions.Leave() | actions.LeaveParty():
                self._end_the_match(action, now)
            case actions.Quit():
                self.quit()
            case actions.Chat(text, to):
                self._peer.say(events.Chat(seat.name, self.config.side, to, tidy_text(text)), now)
            case actions.Note() | actions.CopyHint():
                state.note(*[action] if isinstance(action, actions.Note) else state.notes_from_hint)
            case actions.Hint():
                state.take_hint(now)
            case actions.Peek():
                seat.private_news.append(events.SecretShown(state.secret or ""))
            case actions.Start():
                self._is_ready = True
            case actions.Rematch():
                self._peer.ask_for_rematch()
            case actions.Trust():
                self._peer.trust()
            case _:
                raise NotImplementedError(action)

    def _end_the_match(
        self, action: actions.Resign | actions.Leave | actions.LeaveParty, now: float
    ) -> None:
        if isinstance(action, actions.LeaveParty):
            # The party is told, and then has both sides close the match.
            self.is_leaving_the_party = True
        elif isinstance(action, actions.Resign):
            self._state.close("resign")
        elif action.unless_resigning and self._state.leaving(now) == "resign":
            raise InputError("not_now", N_("The match has gone on, so it was not ended."))
        else:
            self._state.leave(now)

    def _put_forward(self, action: actions.Guess | actions.Propose, seat: SeatState) -> None:
        guess = self.referee.position.rules.read(action.guess)
        if action.attempt not in (None, self._next_attempt):
            raise InputError("stale_guess", N_("That attempt has already been played."))
        if isinstance(action, actions.Guess):
            self._state.choose_guess(guess)
        else:
            self._team.propose(seat.name, guess)
            self._state.news.append(events.Proposal(seat.name, guess))

    @property
    def _next_attempt(self) -> int:
        return self.referee.position.next_attempt(self.config.side)

    @property
    def _phase(self) -> Phase:
        if self._state.verdict:
            return "over"
        if self._state.has_begun:
            return "paused" if self._peer.paused_by else "playing"
        return "waiting" if self._is_ready else "gathering"

    def _allowed(self, seat: SeatState) -> tuple[str, ...]:
        peer, state = self._peer, self._state
        has_asked = self.config.side in peer.wanting_rematch
        return permissions.allowed(
            seat.role,
            state,
            can_start=not self._is_ready,
            can_rematch=state.is_done and peer.can_rematch and not has_asked,
            can_trust=peer.key_changed,
            has_proposed=self._team.proposal_of(seat.name) is not None,
            in_party=self.config.pairing is not None,
            has_team=self.config.team_size > 1,
            can_leave_party=self.config.can_leave_party,
        )

    def _view_for(self, now: float, seat: SeatState) -> View:
        peer, state = self._peer, self._state
        view = View(
            role=seat.role,
            name=seat.name,
            side=self.config.side,
            phase=self._phase,
            paused_by=peer.paused_by,
            actions=self._allowed(seat),
            rules=self.config.rules,
            tally=peer.tally,
            team_size=self._team.size,
            team=self._team.members,
            notes=state.notes.notes_in(state.round_number),
            chat=tuple(peer.chat.lines),
            watchers=peer.watchers,
            rematch=peer.wanting_rematch,
            friendly=self.config.friendly,
            key_changed=peer.key_changed,
            unsent_guess=state.unsent_guess,
            seconds_left=state.seconds_left(now),
            in_party=self.config.pairing is not None,
            walkover=self._walkover,
            has_closed=state.referee.has_closed(self.config.side),
            hint=state.hint,
            leaving=self._leaving(now),
            one_computer=self.config.one_computer,
            has_quit=self._has_quit,
            is_overdue=state.is_overdue(now),
            is_clock_stopped=state.is_clock_stopped,
            is_last_timeout=bool(self.config.pairing) and state.moves_by_clock + 1 >= MOST_TIMEOUTS,
            is_being_ended=state.ends_at is not None,
            heat=self.config.heat,
            is_opponent_away=peer.is_opponent_away and state.is_live and state.is_linked,
        )
        return (
            showing(view, state.referee, state.verdict)
            if state.has_begun or state.verdict
            else view
        )
