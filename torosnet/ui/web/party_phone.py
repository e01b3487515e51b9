"""One player's page at a party: their seat at a match or a puzzle, or else the lobby."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from torosnet.core.names import shown
from torosnet.core.rules import OTHER
from torosnet.engine.messages import refusal
from torosnet.engine.timing import RateLimit
from torosnet.errors import InputError, NoGameError, StorageError, TorosnetError
from torosnet.party.actions import SetTeam
from torosnet.party.state import Pairing
from torosnet.runtime.options import Options
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.practice import practice
from torosnet.runtime.session import Session
from torosnet.ui.present import cast, i18n, party, results, situation
from torosnet.ui.present.i18n import _
from torosnet.ui.web.connection import Connection, Message, Presence, replaced
from torosnet.ui.web.page_state import AtParty, LobbyState, State
from torosnet.ui.web.remote import Remote
from torosnet.ui.web.seat_screen import PartyTeammateWebSeat, WebSeat
from torosnet.ui.web.server import WebServer

# Seconds between two updates of a phone's lobby, and of a remote.
LOBBY_EVERY = 1.0


class PartyPhone:
    """A `Screen`, for the player with this `key`."""

    _remote: Remote

    def __init__(
        self, host: PartyHost, server: WebServer, overview: Callable[[], party.Overview], key: str
    ) -> None:
        self._host, self._server, self._overview, self._key = host, server, overview, key
        self._connection: Connection | None = None
        # The seat on show, which is that of the match or that of the puzzle.
        self._seat: WebSeat | None = None
        self._match: Session | None = None
        # A puzzle waits while its player has a match.
        self._puzzle: WebSeat | None = None
        self._at_party: dict[str, AtParty | None] = {}
        self._presence = Presence(partial(host.set_presence, key))
        self._lobby_rate = RateLimit(burst=30, per_second=2)

    @property
    def rate(self) -> RateLimit:
        return self._seat.rate if self._seat else self._lobby_rate

    @property
    def redraw_every(self) -> float | None:
        # A remote must hear of a question, and a teammate of being removed, in mid-match too.
        is_steady = self._seat and not (self._remote.is_valid or self._host.party.team_size)
        every = self._seat and self._seat.redraw_every
        return every or (None if is_steady else LOBBY_EVERY)

    @property
    def is_about_to_change(self) -> bool:
        return self._seat is not None and self._seat.is_about_to_change

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    def connect(self, connection: Connection, remote: Remote) -> "PartyPhone":
        """Give the player to this connection, in place of any other."""
        if self._connection:
            self._connection.turn_away(replaced())
        self._connection, self._remote = connection, remote
        self._presence.follow(connection)
        self._show(self._seat)
        return self

    def disconnected(self, connection: Connection) -> None:
        if self._seat:
            self._seat.disconnected(connection)
        if self._connection is connection:
            self._connection = None
            self._presence.follow(None)

    def state(self, connection: Connection) -> State | None:
        person = self._host.party.person(self._key)
        if person and person.status == "removed":
            connection.turn_away(refusal("removed"))
        elif self._seat:
            state, remote = self._seat.state(connection), self._remote.state()
            return replace(state, at_party=self._about_the_match(), remote=remote)
        elif person:
            return self._lobby(connection)
        else:
            # Another party has begun without this player, whose page is greeted when it redials.
            connection.hang_up()
        return None

    async def hear(self, connection: Connection, message: Message | None) -> None:
        self._presence.follow(connection)
        self._remote.hear(connection, message)
        person = self._host.party.person(self._key)
        if person and person.status == "removed":
            return
        if self._seat:
            await self._seat.hear(connection, message)
        elif message:
            self._hear_in_the_lobby(connection, message)

    def sit_at(self, session: Session, name: str) -> None:
        """Show this match, until `get_up_from` it."""
        if session.team_size > 1:
            seat: WebSeat = PartyTeammateWebSeat(session, "teammate", self._key, self._server)
        else:
            seat = WebSeat(session, "captain", self._key, self._server)
        # A seat with a name expects its phone, and tells the opponent if it is away.
        is_expected = session.team_size > 1 or self._key != self._host.at_the_keyboard
        seat.name = name if is_expected else None
        seat.open()
        self._match, self._at_party = session, {}
        self._show(seat)

    def get_up_from(self, session: Session) -> None:
        if self._match is session:
            assert self._seat
            seat, self._match = self._seat, None
            self._show(None)
            seat.stop_following()

    def _lobby(self, connection: Connection) -> LobbyState:
        host, shown, ended = self._host, self._overview(), self._last_ended
        place, view, person = host.place_of(self._key), host.view, host.party.person(self._key)
        assert place and person
        is_over = shown.phase == "over"
        if is_over and not (host.is_exiting or connection.is_hidden):
            host.saw_the_end(self._key)
        who, source = cast.of(view), self._latest_to_prove()
        label = _("Go on practising") if self._puzzle else _("Practise while you wait")
        return LobbyState(
            party=shown,
            own=party.own(place, view),
            who=who[person.called],
            result=results.moment(place.last_result, view.rules, who)
            if place.last_result
            else None,
            earlier=party.earlier_evenings(host.past.places_of(self._key)),
            team=next((each.team for each in view.teammates if each.name == person.called), 0),
            key=situation.my_key(self._key),
            proof=self._server.proof_of(str(source)) if source else None,
            last_match=ended.verdict.match if ended and ended.verdict else None,
            practise="" if view.phase == "over" else label,
            remote=self._remote.state(),
            closing=place.party if host.is_exiting and is_over else None,
        )

    def _hear_in_the_lobby(self, connection: Connection, message: Message) -> None:
        host, ended = self._host, self._last_ended
        if message.saw_end_of == host.party.id and host.is_exiting:
            host.saw_the_end(self._key)
        elif message.status:
            try:
                host.set_status(self._key, message.status)
            except NoGameError as error:
                connection.turn_away(error)
        elif message.team is not None:
            # The page's next state shows that the team is full, or that play has started.
            with suppress(InputError):
                host.act(SetTeam(self._key, message.team))
        elif message.review and ended and ended.verdict:
            connection.send_review(ended.verdict)
        elif message.practise and host.party.person(self._key) and host.party.phase != "over":
            if not self._puzzle:
                self._practise()
            elif self._puzzle.is_open:
                self._show(self._puzzle)

    def _about_the_match(self) -> AtParty | None:
        """All but the place in the table is worked out once for each match and language."""
        if self._match and (language := i18n.current()) not in self._at_party:
            self._at_party[language] = self._introduction()
        about = self._at_party[language] if self._match else None
        member = self._host.party.member_for(self._key)
        standing = party.standing(member.number, self._host.view) if about and member else ""
        return replace(about, lines=[standing, *about.lines]) if about and standing else about

    def _introduction(self) -> AtParty | None:
        host = self._host
        place, member = host.place_of(self._key), host.party.member_for(self._key)
        if not (place and place.assignment and member):
            return None
        pairing, who = host.party.pairings[place.assignment.pairing], cast.of(host.view)
        lines = [place.last_result and results.sentence(place.last_result)]
        sides = [who[member.called]]
        if not place.heat:
            opponent = host.party.members[pairing.keys[OTHER[place.assignment.side]]]
            sides.append(who[opponent.called])
            # A team has a new key at each party, and so no record.
            if not pairing.teammates:
                with suppress(StorageError):
                    record = host.data_dir.tallies.between(self._key, opponent.key)
                    lines.append(party.record_against(opponent.called, *record))
        return AtParty(sides, [line for line in lines if line])

    @property
    def _last_ended(self) -> Pairing | None:
        member = self._host.party.member_for(self._key)
        return self._host.party.last_ended.get(member.key) if member else None

    def _practise(self) -> None:
        """Until the player has had enough, or the party is over."""
        host, person = self._host, self._host.party.person(self._key)
        assert person

        async def until_the_party_is_over(session: Session) -> None:
            await host.changes.until(
                lambda: host.party.phase == "over" or session.driver.is_finished
            )
            session.stop()

        async def run(session: Session, seat: WebSeat) -> None:
            host.start(lambda: until_the_party_is_over(session))
            try:
                async with session.running() as own:
                    seat.open()
                    # A match may have begun in the meantime.
                    if not self._match:
                        self._show(seat)
                    async for _update in own.updates():
                        pass
            finally:
                self._puzzle = None
                if self._seat is seat:
                    self._show(None)
                seat.stop_following()

        try:
            key = host.data_dir.local_players.key_for(self._key)
            options = Options(name=shown(person.name), key=key, rematch=True)
            session = practice(host.data_dir, options, host.party.opened.rules, in_party=True)
        except TorosnetError as error:
            host.report(error)
        else:
            self._puzzle = seat = WebSeat(session, "captain", self._key, self._server)
            host.start(lambda: run(session, seat))

    def _latest_to_prove(self) -> Path | None:
        """The evening, once it is over. Until then, our last match."""
        folder, ended = self._host.writer.folder, self._last_ended
        if self._host.party.phase == "over":
            return folder.path
        return folder.record_path(ended.match) if ended and ended.match else None

    def _show(self, seat: WebSeat | None) -> None:
        left, self._seat = self._seat, seat
        if connection := self._connection:
            if left and left is not seat:
                left.disconnected(connection)
            if seat:
                seat.connect(connection, None)
            if not self._host.is_closed:
                connection.redraw()
