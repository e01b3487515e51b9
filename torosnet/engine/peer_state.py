"""The state of our link to the other side, which outlasts a match: chat, pauses and rematches."""

from msgspec.structs import replace

from torosnet import events
from torosnet.core.crypto import SigningKey
from torosnet.core.rules import OTHER, SIDES, SideName
from torosnet.core.verdict import Player
from torosnet.engine import messages
from torosnet.engine.config import SideConfig
from torosnet.engine.effects import Discard, Effect, Hangup, RememberOpponent, SavedMatch, Send
from torosnet.engine.match_state import MatchState
from torosnet.engine.messages import notice_rate, refusal
from torosnet.engine.sync import Sync
from torosnet.engine.team import ChatLog
from torosnet.engine.timing import RateLimit
from torosnet.engine.views import decided
from torosnet.errors import N_, InputError, PeerError


class PeerState:
    """Reads the other side's messages. `state` is the match in play, which a rematch replaces."""

    def __init__(self, config: SideConfig, key: SigningKey, saved: SavedMatch) -> None:
        self.state = MatchState(config, key, saved)
        self.chat = ChatLog(saved.notes.chat)
        self.watchers: tuple[str, ...] = ()
        self.wanting_rematch: tuple[SideName, ...] = ()
        self.key_changed = False
        self.paused_by: events.PauseReason | None = None
        # Whether our player's phone is locked or out of reach, and whether the opponent's is.
        self.is_away = self.is_opponent_away = False
        self._config, self._key = config, key
        self._side, self._other = config.side, OTHER[config.side]
        # The match before a rematch. We go back to it if the link is lost before the rematch has
        # begun.
        self._previous: MatchState | None = None
        self._earlier_wins = dict.fromkeys(SIDES, 0)
        self._pending: list[Effect] = []
        self._idle_messages = RateLimit(burst=200, per_second=50)
        self._notices = notice_rate()
        self._declined: InputError | None = None
        self._has_peer_stopped = False
        # What the other side has been told on this link: of our hints, and of our phone.
        self._hints_told, self._presence_told = 0, messages.Presence()

    @property
    def tally(self) -> dict[SideName, int]:
        """The matches that each side has won."""
        verdict = None if self.state is self._previous else self.state.verdict
        if verdict and verdict.winner:
            return self._earlier_wins | {verdict.winner: self._earlier_wins[verdict.winner] + 1}
        return self._earlier_wins

    @property
    def can_rematch(self) -> bool:
        verdict = self.state.verdict
        if not (verdict and self._config.offers_rematch and self.state.sync):
            return False
        return verdict.verdict == "verified" or self._has_ended_decided

    @property
    def _has_ended_decided(self) -> bool:
        """Whether both sides closed a match that was decided, with every secret revealed."""
        referee = self.state.referee
        is_whole = all(referee.has_ended(side) and referee.has_revealed(side) for side in SIDES)
        is_fair = not (referee.proofs() or referee.is_split)
        return is_whole and is_fair and decided(referee.position) is not None

    def connected(self, peer: Player, *, key_changed: bool = False) -> None:
        self.state.sync = Sync(self.state.signer, peer)
        self._hints_told, self._presence_told = 0, messages.Presence()
        self.is_opponent_away = False
        self.key_changed |= key_changed and not self.state.has_begun
        if self.watchers:
            self.watched_by(self.watchers)

    def disconnected(self) -> None:
        self.state.sync = None
        if not self.state.referee.match:
            self.key_changed = False
            if self._previous or self._side == "guest":
                self.start_over()

    def start_over(self) -> None:
        """Give up a match that has not begun: go back to looking, or call the rematch off."""
        if self.state.referee.match:
            self._pending.append(Discard())
        self.state = self._previous or MatchState(self._config, self._key, SavedMatch())
        self.state.sync = None

    def watched_by(self, names: tuple[str, ...]) -> None:
        if names != self.watchers:
            self.watchers = names
            self.state.news.append(events.Watchers(names))
        if self._side == "host" and self.state.sync:
            self._send(messages.Watchers(names))

    def receive(self, data: bytes, now: float) -> None:
        try:
            allowed = messages.FROM_GUEST if self._side == "host" else messages.FROM_HOST
            if self._hear(messages.read(data, allowed), now):
                self.state.peer_faults = 0
            elif not self._idle_messages.allows(now):
                raise PeerError.because("too many messages that move nothing on")
        except PeerError as error:
            self._drop_peer(error, now, messages.Refused.of(error))

    def say(self, line: events.Chat, now: float) -> None:
        if line.to == "all" and not (self.state.sync and self.state.has_begun):
            raise InputError("not_connected", N_("Your opponent cannot hear you now. Try later."))
        self.chat.say(line, now)
        self._add_line(line)
        if line.to == "all":
            self._send(messages.Chat(line.sender, line.text))

    def trust(self) -> None:
        self.key_changed = False
        opponent = self.state.referee.players[self._other]
        self._pending.append(RememberOpponent(opponent, is_trusted=True))

    def ask_for_rematch(self) -> None:
        self.wanting_rematch += (self._side,)
        self._send(messages.Rematch())

    def start_rematch(self) -> bool:
        """Start a rematch if both sides have asked for one, and return whether it was started."""
        sync = self.state.sync
        if len(self.wanting_rematch) < len(SIDES) or not sync:
            return False
        self._earlier_wins, self._previous, self.wanting_rematch = self.tally, self.state, ()
        self.state = MatchState(replace(self._config, first_secret=None), self._key, SavedMatch())
        self.connected(sync.peer)
        return True

    def time_out(self, now: float) -> None:
        self.state.time_out(now) if self.state.has_begun else self._hang_up()

    def quit(self) -> None:
        if self.state.is_live and self.state.sync:
            self._send(messages.End())
        self.state.stop("quit")

    def advance(self, now: float, team: tuple[str, ...] | None) -> None:
        had_begun = self.state.has_begun
        if self._declined:
            raise self._declined
        try:
            self.state.advance(now, team)
        except InputError as error:
            if had_begun or not self.state.sync:
                raise
            # The error is raised at the next step, once this refusal has been sent.
            self._declined = error
            self._send(messages.Refused("declined", "the guest's secret does not fit the `rules`"))
        if self.state.has_begun and not had_begun:
            self._remember(self.state.referee.players[self._other])
        self._notice_the_link()
        if self.state.notes.hints > self._hints_told and self.state.is_linked:
            self._hints_told = self.state.notes.hints
            self._send(messages.HintTaken(self._hints_told))
        presence = messages.Presence(self.is_away, self.state.is_unshown)
        if presence != self._presence_told and self.state.is_linked:
            self._presence_told = presence
            self._send(presence)

    def take_effects(self) -> list[Effect]:
        """What there is to save, and then what there is to send."""
        effects, self._pending = [*self.state.take_effects(), *self._pending], []
        return effects

    def _add_line(self, line: events.Chat) -> None:
        self.state.news.append(line)
        if self.state.is_live:
            self.state.notes = replace(self.state.notes, chat=tuple(self.chat.lines))

    def _remember(self, opponent: Player) -> None:
        self._pending.append(RememberOpponent(opponent))
        if self.key_changed:
            self.state.news.append(events.KeyChanged(opponent))

    def _notice_the_link(self) -> None:
        state = self.state
        is_paused = state.has_begun and not state.verdict and not state.is_linked
        if is_paused and not self.paused_by:
            self.paused_by = "stopped" if self._has_peer_stopped else "lost"
            state.news.append(events.Paused(self.paused_by))
        elif self.paused_by and not is_paused:
            self.paused_by, self._has_peer_stopped = None, False
            if state.is_linked:
                state.news.insert(0, events.Resumed())

    def _hear(self, message: messages.Message | None, now: float) -> bool:
        """Take a message from the other side, and say whether it moved the match on."""
        state, other = self.state, self._other
        assert state.sync
        match message:
            case messages.Entries() if not state.is_done:
                return state.sync.hear_entries(message)
            case messages.Heads():
                state.sync.hear_heads(message)
            case messages.Chat() if state.has_begun:
                them = state.referee.players[other]
                sender = message.name if message.name in them.team else them.name
                line = events.Chat(sender, other, "all", message.text)
                if self.chat.hear(line, now):
                    self._add_line(line)
            case messages.Rematch() if state.verdict and other not in self.wanting_rematch:
                self.wanting_rematch += (other,)
                state.news.append(events.RematchOffered())
            case messages.HintTaken(count) if state.has_begun and count > state.their_hints:
                state.their_hints = count
                state.news.append(events.HintTaken(other, count))
            case messages.Presence(away) if away != self.is_opponent_away:
                self.is_opponent_away = away
                if state.is_live:
                    state.news.append(events.OpponentAway(away))
            case messages.Watchers():
                self.watched_by(message.names)
            case messages.End():
                self._has_peer_stopped = True
            case messages.Refused():
                said = refusal(message.reason, message.detail)
                self._drop_peer(PeerError("bad_message", said.template, **said.details), now)
        return False

    def _drop_peer(
        self, error: PeerError, now: float, reply: messages.Refused | None = None
    ) -> None:
        if self._side == "guest" and not self.state.has_begun:
            # Raising ends the session. The code that made the connection then sends the refusal.
            raise error
        if reply:
            self._send(reply)
        self._hang_up()
        if self.state.has_begun:
            self.state.peer_faults += 1
        if self.state.has_begun or self._notices.allows(now):
            self.state.news.append(events.Error.of(error))

    def _hang_up(self) -> None:
        self._pending.append(Hangup())
        self.disconnected()

    def _send(self, message: messages.Message) -> None:
        self._pending.append(Send(messages.write(message)))
