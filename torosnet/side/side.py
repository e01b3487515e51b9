"""The Side: a team, its seats and its link, through one match and any rematches.

It is a `Machine`, so a whole match can be simulated without a socket or a sleep.
"""

from msgspec.structs import replace

from torosnet.core.crypto import SigningKey
from torosnet.core.referee import Referee
from torosnet.core.rules import OTHER
from torosnet.core.verdict import Player
from torosnet.errors import N_, InputError, PeerError
from torosnet.side import actions, events, messages, narration, permissions
from torosnet.side.conversation import Conversation, notes_for, with_note
from torosnet.side.effects import Discard, Effect, Hangup, Meet, Pencil, Save, Saved, Send
from torosnet.side.exchange import Exchange
from torosnet.side.play import Play
from torosnet.side.rate import Rate
from torosnet.side.seats import Occupant, Seats
from torosnet.side.series import Series
from torosnet.side.setup import Setup
from torosnet.side.team import Team
from torosnet.side.views import Phase, View, showing


class Side:
    def __init__(self, setup: Setup, key: SigningKey, saved: Saved | None = None) -> None:
        saved = saved or Saved()
        self.setup = setup
        self.team = Team(setup.name, setup.team_size)
        self.play = Play(setup, key, saved)
        self.is_ready = self.team.is_full or bool(saved.referee.match)
        self._key = key
        self._seats = Seats()
        self._conversation = Conversation()
        self._pencil = saved.pencil
        self._pending: list[Effect] = []
        self._watchers: tuple[str, ...] = ()
        self._series = Series()
        self._idle_messages = Rate(burst=200, per_second=50)
        self._key_changed = False
        self._paused_by: events.PauseReason | None = None
        self._has_peer_stopped = False
        self._has_quit = False

    @property
    def referee(self) -> Referee:
        return self.play.referee

    @property
    def deadline(self) -> float | None:
        return self.play.deadline

    @property
    def is_finished(self) -> bool:
        return self._has_quit or (self.play.is_done and not self._can_rematch)

    def sit(self, teammate: Player | None = None) -> int:
        """Add a seat for the captain, or for a teammate if the team has room. Give its number."""
        if teammate is None:
            seat = self._seats.add("captain", self.setup.name)
        else:
            seat = self._seats.add("teammate", self.team.add(teammate))
            self.is_ready |= self.team.is_full
            self.play.news.append(events.Team(self.team.names))
        if self.play.has_begun:
            started = narration.match_started(self.referee, self.setup.side)
            self._seats[seat].private_news.append(started)
            if notes := notes_for(self._pencil, self.play.round_number):
                self._seats[seat].private_news.append(events.Notes(notes))
        return seat

    def stand(self, seat: int) -> None:
        occupant = self._seats.pop(seat)
        if occupant.role == "teammate":
            self.team.remove(occupant.name)
            self.play.news.append(events.Team(self.team.names))

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self.play.exchange = Exchange(self.play.ledger, peer)
        self._key_changed |= key_changed and not self.play.has_begun
        if self._watchers:
            self.watched_by(self._watchers)

    def disconnected(self) -> None:
        self.play.exchange = None
        if not self.referee.match:
            self._key_changed = False
            if self._series.previous or self.setup.side == "guest":
                self.start_over()

    def start_over(self) -> None:
        """Give up a match that has not begun: go back to looking, or call the rematch off."""
        if self.referee.match:
            self._pending.append(Discard())
        self.play = self._series.previous or Play(self.setup, self._key, Saved())
        self.play.exchange = None

    def watched_by(self, names: tuple[str, ...]) -> None:
        if names != self._watchers:
            self._watchers = names
            self.play.news.append(events.Watchers(names))
        if self.setup.side == "host" and self.play.exchange:
            self._send(messages.Watchers(names))

    def receive(self, data: bytes, now: float) -> None:
        try:
            allowed = messages.FROM_GUEST if self.setup.side == "host" else messages.FROM_HOST
            if self._hear(messages.read(data, allowed), now):
                self.play.peer_faults = 0
            else:
                self._count_idle_message(now)
        except PeerError as error:
            self._refuse_peer(error)

    def act(self, seat: int, action: actions.Action, now: float) -> None:
        occupant = self._seats[seat]
        try:
            permissions.check(action, occupant.role, self._allowed(occupant))
            self._carry_out(action, occupant, now)
        except InputError as error:
            self.refuse(seat, error)

    def refuse(self, seat: int, error: InputError) -> None:
        self._seats[seat].refuse(events.Error.of(error))

    def quit(self) -> None:
        if self.play.is_live and self.play.exchange:
            self._send(messages.End())
        self.play.stop("quit")
        self._has_quit = True

    def effects(self, now: float) -> list[Effect]:
        effects = self._advance(now)
        if (deadline := self.deadline) is not None and now >= deadline:
            self.play.time_out() if self.play.has_begun else self._hang_up()
            effects += self._advance(now)
        if self._series.is_agreed and self.play.exchange:
            self._start_rematch(self.play.exchange.peer)
            effects += self._advance(now)
        return effects

    def _advance(self, now: float) -> list[Effect]:
        play = self.play
        had_begun = play.has_begun
        roster = self.team.names[1:] if self.is_ready else None
        play.advance(now, roster)
        if self._play_what_is_agreed():
            play.advance(now, roster)
        if play.has_begun and not had_begun:
            self._meet(self.referee.players[OTHER[self.setup.side]])
        self._notice_the_link()
        effects: list[Effect | None] = [play.ledger.to_save(), play.conclusion]
        effects += [*map(Send, play.outbox), *self._pending]
        effects += self._seats.tell(play.news, self._view_for, play.question)
        play.conclusion, play.outbox, play.news, self._pending = None, [], [], []
        return list(filter(None, effects))

    def _meet(self, opponent: Player) -> None:
        self._pending.append(Meet(opponent))
        if self._key_changed:
            self.play.news.append(events.KeyChanged(opponent))

    def _play_what_is_agreed(self) -> bool:
        if not self.play.has_begun:
            return False
        self.team.turn_to((self.referee.match, self.play.round_number, self._next_attempt))
        if self.team.agreed and isinstance(self.play.question, events.YourTurn):
            self.play.choose_guess(self.team.agreed)
            return True
        return False

    def _notice_the_link(self) -> None:
        play = self.play
        is_paused = play.has_begun and not play.verdict and not play.is_linked
        if is_paused and not self._paused_by:
            self._paused_by = "stopped" if self._has_peer_stopped else "lost"
            play.news.append(events.Paused(self._paused_by))
        elif self._paused_by and not is_paused:
            self._paused_by, self._has_peer_stopped = None, False
            if play.is_linked:
                play.news.insert(0, events.Resumed())

    def _start_rematch(self, peer: Player) -> None:
        self._series.move_on_from(self.play)
        self._pencil = Pencil()
        self.play = Play(replace(self.setup, first_secret=None), self._key, Saved())
        self.connected(peer)

    def _hear(self, message: messages.Message | None, now: float) -> bool:
        """Take a message from the other side, and say whether it moved the match on."""
        play, other = self.play, OTHER[self.setup.side]
        assert play.exchange
        match message:
            case messages.Entries() if not play.is_done:
                return play.exchange.hear_entries(message)
            case messages.Heads():
                play.exchange.hear_heads(message)
            case messages.Chat() if play.has_begun:
                them = self.referee.players[other]
                sender = message.name if message.name in them.team else them.name
                line = events.Chat(sender, other, "all", message.text)
                if self._conversation.hear(line, now):
                    play.news.append(line)
            case messages.Rematch() if play.verdict and other not in self._series.asking:
                self._series.ask(other)
                play.news.append(events.RematchOffered())
            case messages.Watchers():
                self.watched_by(message.names)
            case messages.End():
                self._has_peer_stopped = True
            case messages.Refused():
                raise PeerError.because(message.reason)
        return False

    def _count_idle_message(self, now: float) -> None:
        if not self._idle_messages.allows(now):
            raise PeerError.because("too many messages")

    def _refuse_peer(self, error: PeerError) -> None:
        if self.setup.side == "guest" and not self.play.has_begun:
            raise error
        self._send(messages.Refused(error.code))
        self._hang_up()
        if self.play.has_begun:
            self.play.news.append(events.Error.of(error))
            self.play.peer_faults += 1

    def _hang_up(self) -> None:
        self._pending.append(Hangup())
        self.disconnected()

    def _carry_out(self, action: actions.Action, seat: Occupant, now: float) -> None:
        play = self.play
        match action:
            case actions.Secret(typed):
                rules = self.referee.position.rules
                play.choose_secret(rules.draw() if typed is None else rules.read(typed))
            case actions.Guess() | actions.Propose():
                self._put_forward(action, seat)
            case actions.GiveUp():
                play.choose_guess(None)
            case actions.Resign() | actions.Leave():
                play.close("resign" if isinstance(action, actions.Resign) else "leave")
            case actions.Quit():
                self.quit()
            case actions.Chat():
                self._say(action, seat, now)
            case actions.Note():
                self._pencil = with_note(self._pencil, action, self.referee.position)
                self._pending.append(Save(self.referee, pencil=self._pencil))
                play.news.append(events.Notes(self._pencil.notes))
            case actions.Peek():
                seat.private_news.append(events.SecretShown(play.secret or ""))
            case actions.Start():
                self.is_ready = True
            case actions.Rematch():
                self._series.ask(self.setup.side)
                self._send(messages.Rematch())

    def _put_forward(self, action: actions.Guess | actions.Propose, seat: Occupant) -> None:
        guess = self.referee.position.rules.read(action.guess)
        if action.attempt not in (None, self._next_attempt):
            raise InputError("stale_guess", N_("That attempt has already been played."))
        if isinstance(action, actions.Guess):
            self.play.choose_guess(guess)
        else:
            self.team.propose(seat.name, guess)
            self.play.news.append(events.Proposal(seat.name, guess))

    def _say(self, action: actions.Chat, seat: Occupant, now: float) -> None:
        text = action.text.strip().encode(errors="replace").decode()
        line = events.Chat(seat.name, self.setup.side, action.to, text)
        if line.to == "all" and not (self.play.exchange and self.play.has_begun):
            raise InputError("not_connected", N_("The other side cannot hear you now. Try later."))
        self._conversation.say(line, now)
        self.play.news.append(line)
        if line.to == "all":
            self._send(messages.Chat(line.sender, line.text))

    def _send(self, message: messages.Message) -> None:
        self._pending.append(Send(messages.write(message)))

    @property
    def _next_attempt(self) -> int:
        return self.referee.position.next_attempt(self.setup.side)

    @property
    def _can_rematch(self) -> bool:
        verdict = self.play.verdict
        is_verified = verdict is not None and verdict.verdict == "verified"
        return self.setup.offers_rematch and is_verified and self.play.exchange is not None

    @property
    def _phase(self) -> Phase:
        if self.play.verdict:
            return "over"
        if self.play.has_begun:
            return "paused" if self._paused_by else "playing"
        return "waiting" if self.is_ready else "gathering"

    def _allowed(self, seat: Occupant) -> tuple[str, ...]:
        has_asked = self.setup.side in self._series.asking
        return permissions.allowed(
            seat.role,
            self.play,
            can_start=not self.is_ready,
            can_rematch=self.play.is_done and self._can_rematch and not has_asked,
        )

    def _view_for(self, seat: Occupant) -> View:
        play = self.play
        view = View(
            role=seat.role,
            name=seat.name,
            side=self.setup.side,
            phase=self._phase,
            paused_by=self._paused_by,
            actions=self._allowed(seat),
            rules=self.setup.rules,
            tally=self._series.tally(play),
            team_size=self.team.size,
            team=self.team.members,
            notes=notes_for(self._pencil, play.round_number),
            chat=tuple(self._conversation.lines),
            watchers=self._watchers,
            rematch=self._series.asking,
            friendly=self.setup.friendly,
            key_changed=self._key_changed,
        )
        return showing(view, self.referee, play.verdict) if play.has_begun or play.verdict else view
