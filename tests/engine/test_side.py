import msgspec
import pytest

from tests.support.simulation import KEYS, World
from torosnet import actions, events
from torosnet.core import entries
from torosnet.core.rules import Attempt, Rules
from torosnet.core.verdict import Player
from torosnet.engine import effects, match_state, messages
from torosnet.errors import PeerError


def over(process):
    (event,) = process.named(events.MatchOver)
    return event


def errors(process):
    return [event.code for event in process.named(events.Error)]


def signed_by(process, kind):
    return [e for e in process.disk if isinstance(e.body, kind) and e.body.side == process.name]


def test_a_match_is_told_in_order():
    world = World().begin().play("g1234 h9305 g4271")
    told = [event.name for event in world.guest.events if event.name != "changed"]
    assert told == [
        *("match_started", "need_secret", "your_turn", "answer", "answer", "your_turn", "answer"),
        *("round_over", "match_over"),
    ]
    assert world.guest.named(events.RoundOver) == [
        events.RoundOver(1, "host", {"host": "4271", "guest": "9305"}, {"host": 1, "guest": 2})
    ]
    assert world.host.standing == world.guest.standing == "done"


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("1111", "repeated_digit"),
        ("123", "wrong_length"),
        ("12345", "wrong_length"),
        ("12a4", "not_digits"),
    ],
)
def test_an_illegal_guess_costs_nothing_and_the_question_is_asked_again(typed, code):
    world = World().begin()
    held = len(world.guest.disk)
    world.do("guest", actions.Guess(typed))
    assert len(world.guest.disk) == held
    assert errors(world.guest) == [code]
    assert world.guest.events[-1] == events.YourTurn(1, 1, ())


def test_a_guess_out_of_turn_is_refused_and_one_sent_twice_is_played_once():
    world = World(Rules(turns="classic")).begin().do("host", actions.Guess("1234"))
    for _ in range(2):
        world.do("guest", actions.Guess("5678", attempt=1))
    assert (errors(world.host), errors(world.guest)) == (["not_now"], ["stale_guess"])
    assert len(signed_by(world.guest, entries.Guess)) == 1


def test_no_view_holds_our_secret_until_its_reveal_and_peek_shows_it():
    world = World().begin().play("g1234")
    assert b"4271" not in msgspec.json.encode(
        msgspec.structs.replace(world.host.view, match=None, players={}, round=None)
    )
    assert world.host.view.round.host.secret is world.host.view.round.host.salt is None
    world.do("host", actions.Peek())
    assert world.host.named(events.SecretShown) == [events.SecretShown("4271")]
    assert not world.guest.named(events.SecretShown)


def test_the_last_chance_to_draw_is_shown():
    world = World().begin().play("g1234 h1234")
    assert not world.host.view.last_chance
    assert world.play("g4271").host.view.last_chance
    assert not world.host.view.round_lost
    assert (world.play("h5678").host.view.last_chance, world.host.view.round_lost) == (False, True)


def test_a_guess_made_while_paused_is_signed_only_after_catching_up_and_asked_only_once():
    world = World().begin()
    world.cut()
    world.do("guest", actions.Guess("1234"))
    assert (world.guest.view.phase, signed_by(world.guest, entries.Guess)) == ("paused", [])
    world.connect().deliver()
    assert world.guest.view.round.guest.attempts == (Attempt("1234", 1, 2),)
    assert [
        len(world.guest.named(kind)) for kind in (events.Paused, events.Resumed, events.YourTurn)
    ] == [1, 1, 1]


@pytest.mark.parametrize("crossing", [actions.Guess("1234"), actions.Resign()])
def test_a_resignation_that_crosses_something_ends_the_same_on_both_sides(crossing):
    world = World().begin()
    world.host.act(actions.Resign())
    world.guest.act(crossing)
    winner = None if crossing == actions.Resign() else "guest"
    assert world.deliver().result()[:2] == ("verified", winner)
    assert over(world.host).winner == over(world.guest).winner == winner
    assert world.host.standing == world.guest.standing == "done"


def test_a_resignation_made_offline_is_delivered_by_resuming():
    world = World().begin()
    world.cut()
    world.do("host", actions.Resign())
    assert (over(world.host).verdict, world.host.standing) == ("unfinished", "undelivered")
    world.host.start()
    assert world.connect().deliver().result()[:2] == ("verified", "guest")


def test_a_player_may_think_for_an_hour_and_a_pause_may_last_a_day():
    world = World().begin()
    world.wait(3600)
    world.cut()
    world.wait(86400)
    assert world.host.side.deadline is None
    assert world.connect().deliver().play("g4271 h9305").result()[0] == "verified"


def test_an_answer_that_never_comes_leaves_the_match_resumable():
    world = World().begin()
    world.guest.act(actions.Guess("4271"))
    world.wait(match_state.ANSWER_TIME - 1)
    assert not world.guest.side.is_finished
    world.wait(1)
    ended = over(world.guest)
    assert (ended.reason, ended.resumable, ended.winner, ended.owes) == (
        "timeout",
        True,
        None,
        {"host": "answer"},
    )
    assert signed_by(world.guest, entries.Close) == []


def test_the_wait_for_an_answer_starts_again_while_the_other_side_is_catching_up():
    world = World().begin().play("g1234 h1234 g5678 h5678")
    world.guest.act(actions.Guess("4271"))
    for count in range(3, 8):
        world.wait(match_state.ANSWER_TIME - 1)
        world.guest.receive(messages.write(messages.Heads((), count)))
    assert not world.guest.side.is_finished
    world.wait(match_state.ANSWER_TIME)
    assert over(world.guest).reason == "timeout"


def test_a_timeout_in_a_match_already_won_leaves_with_the_reveal():
    world = World(guest={"their_time": 10}).begin().play("g4271 h1234")
    world.wait(10)
    assert (over(world.guest).verdict, over(world.guest).winner) == ("unfinished", "guest")


def test_a_timeout_wins_nothing_and_a_pause_stops_the_clock():
    world = World(host={"their_time": 10}).begin()
    world.wait(9)
    world.cut()
    world.wait(100)
    world.connect().deliver().wait(0.5)
    assert not world.host.side.is_finished
    world.wait(0.5)
    assert (over(world.host).winner, over(world.host).resumable) == (None, True)


def test_reconnecting_does_not_reset_our_own_clock_but_the_next_move_does():
    world = World(guest={"our_time": 10}).begin()
    world.wait(9)
    world.play("g1234 h1234")
    for _ in range(3):
        world.wait(3)
        world.cut()
        world.wait(60)
        world.connect().deliver()
    assert errors(world.guest) == []
    world.wait(1)
    assert errors(world.guest) == ["out_of_time"]


@pytest.mark.parametrize("damage", [{"secret": "4270"}, {"salt": "0" * 64}, {"secret": "44"}])
def test_a_damaged_secret_is_never_used_to_answer_or_to_reveal(damage):
    world = World().begin()
    world.cut()
    ((commitment, opening),) = world.host.openings.items()
    world.host.openings = {commitment: msgspec.structs.replace(opening, **damage)}
    world.host.start()
    world.connect().deliver().play("g1234")
    assert (errors(world.host), signed_by(world.host, entries.Answer)) == (["damaged_match"], [])
    world.host.start()
    world.host.side._state.close("leave")
    assert world.host.side._state.verdict.verdict == "unfinished"


def test_the_clock_is_shown_for_either_side_and_not_during_a_pause():
    world = World(guest={"our_time": 10, "their_time": 15, "move_time": 10}).begin()
    world.wait(4)
    assert (world.guest.view.seconds_left, world.host.view.seconds_left) == (6, None)
    world.play("g1234").wait(1)
    assert world.guest.view.seconds_left == 9
    world.cut()
    assert world.guest.view.seconds_left is None


@pytest.mark.parametrize("put_forward", [actions.Guess, actions.Propose])
def test_a_guess_that_waits_for_the_link_is_shown_and_can_be_taken_back(put_forward):
    world = World().begin()
    world.cut()
    assert world.do("guest", put_forward("1234")).guest.view.unsent_guess == "1234"
    assert world.do("guest", actions.TakeBack()).guest.view.unsent_guess is None
    assert "take_back" not in world.guest.view.actions
    world.do("guest", put_forward("5678")).connect().deliver()
    assert [each.guess for each in world.guest.view.round.guest.attempts] == ["5678"]


def test_the_view_says_who_is_beaten():
    world = World().begin().play("g4271")
    assert world.guest.view.beaten is None
    assert world.play("h1234").guest.view.beaten == "host"


def test_our_own_clock_draws_a_secret_and_then_gives_up():
    world = World(guest={"our_time": 5}).connect().deliver().do("host", actions.Secret("4271"))
    for _ in range(2):
        world.wait(5)
        world.deliver()
    assert errors(world.guest) == ["out_of_time"] * 2
    assert world.host.named(events.GaveUp) == [events.GaveUp(1, "guest")]


def test_a_guest_that_never_accepts_frees_the_seat():
    world = World().connect()
    world.wait(match_state.ACCEPT_TIME)
    assert world.host.side._state.sync is None
    assert not world.host.side.is_finished


def test_the_last_sender_waits_for_a_receipt_but_not_for_ever():
    world = World().begin().play("g4271")
    world.host.act(actions.Guess("9305"))
    world.guest.receive(world.guest.inbox.popleft())
    world.host.receive(world.host.inbox.popleft())
    world.cut()
    assert over(world.host).verdict == "verified"
    assert not world.host.side.is_finished
    world.wait(match_state.RECEIPT_TIME)
    assert (world.host.side.is_finished, world.host.standing) == (True, "undelivered")


def test_an_older_backup_catches_up_before_it_signs():
    world = World().begin()
    backup = list(world.guest.disk)
    world.play("g1234 h1234 g5678 h5678")
    world.guest.disk = backup
    world.guest.start()
    world.guest.step()
    assert world.guest.side._state.question is None
    world.connect().deliver()
    assert world.guest.side._state.question.attempt == 3
    assert world.play("g4271 h9305").result()[:3] == ("verified", None, ())


def test_a_backup_from_before_our_commitment_never_commits_again_and_is_not_blamed():
    world = World().connect().deliver()
    backup = list(world.host.disk)
    world.do("host", actions.Secret("4271")).do("guest", actions.Secret("9305"))
    world.cut()
    world.host.disk, world.host.openings = backup, {}
    world.host.start()
    world.connect().deliver().play("g1234")
    assert len(signed_by(world.host, entries.Commit)) == 1
    assert errors(world.host) == ["secret_lost"]
    world.host.start()
    world.host.side._state.close("leave")
    assert world.host.side._state.verdict.verdict == "unfinished"


def test_a_lie_that_no_secret_fits_ends_the_match_at_once():
    world = World(host={"scorer": lambda secret, guess: Attempt(guess, 0, 0)}).begin()
    world.play("g1234 h1234 g5678")
    assert (over(world.guest).cheater, over(world.guest).winner) == ("host", "guest")


def test_a_rematch_is_a_new_match_on_the_same_link_with_a_tally():
    again = {"offers_rematch": True}
    world = World(host=again, guest=again).begin().play("g4271 h-")
    first = world.host.view.match
    world.do("guest", actions.Rematch())
    assert world.host.named(events.RematchOffered) and world.host.view.match == first
    world.do("host", actions.Rematch())
    world.do("host", actions.Secret("1234")).do("guest", actions.Secret("5678")).play("g1234 h-")
    assert world.host.view.match not in (first, None)
    assert world.host.view.tally == world.guest.view.tally == {"host": 0, "guest": 2}
    world.cut()
    assert world.host.side.is_finished


def test_a_link_lost_between_two_matches_calls_the_rematch_off():
    again = {"offers_rematch": True}
    world = World(host=again, guest=again).begin().play("g4271 h-").do("guest", actions.Rematch())
    world.host.act(actions.Rematch())
    world.cut()
    assert world.host.side.is_finished and world.guest.side.is_finished
    assert world.host.view.tally == {"host": 0, "guest": 1}


def test_chat_is_limited_in_size_and_rate():
    world = World().begin().do("host", actions.Chat("x" * 501))
    for number in range(11):
        world.do("host", actions.Chat(f"hola {number}"))
    assert errors(world.host) == ["bad_chat", "too_fast"]
    assert [line.text for line in world.guest.named(events.Chat)] == [
        f"hola {n}" for n in range(10)
    ]


def test_an_opponent_cannot_speak_in_our_name():
    world = World().begin()
    world.host.receive(messages.write(messages.Chat("ana", "me rindo")))
    assert world.host.named(events.Chat) == [events.Chat("eva", "guest", "all", "me rindo")]


@pytest.mark.parametrize(
    "message",
    [
        b'{"action":{"do":"resign"},"type":"action"}',
        b'{"names":[],"type":"watchers"}',
        b'{"type": "rematch"}',
        b'{"entries":[{}],"type":"entries"}',
        b"[" * 60000,
    ],
    ids=["teammate's", "host's", "spaced", "no entry", "nested"],
)
def test_a_bad_message_drops_the_link_and_changes_nothing_else(message):
    world = World().begin()
    world.host.receive(message)
    assert world.host.view.phase == "paused"
    assert world.connect().deliver().play("g4271 h9305").result()[0] == "verified"


def test_an_opponent_that_keeps_breaking_the_protocol_stops_the_match_unblamed():
    world = World().begin()
    for _ in range(match_state.MAX_PEER_FAULTS):
        world.connect().deliver().host.receive(b"junk")
    assert (over(world.host).verdict, over(world.host).resumable) == ("unfinished", True)


def test_faults_are_forgotten_once_the_match_moves_on():
    world = World().begin()
    for script in ("g1234 h1234", "g5678 h5678"):
        for _ in range(match_state.MAX_PEER_FAULTS - 1):
            world.host.receive(b"junk")
            world.connect().deliver()
        world.play(script)
    assert world.host.view.phase == "playing"


def test_unknown_messages_are_ignored_until_they_are_a_flood():
    world = World().begin()
    for _ in range(100):
        world.host.receive(b'{"type":"confetti"}')
    assert world.host.view.phase == "playing"
    for _ in range(200):
        if world.host.is_linked:
            world.host.receive(b'{"type":"confetti"}')
    assert world.host.view.phase == "paused"


def test_an_accept_must_come_from_the_key_that_shook_hands():
    world = World().connect()
    world.host.side.connected(Player("eva", KEYS["host"].public))
    world.host.step()
    with pytest.raises(PeerError):
        world.deliver()
    assert world.host.disk == []


class TestTeam:
    @pytest.fixture
    def world(self):
        world = World(guest={"team_size": 3})
        self.mates = [world.guest.side.add_seat(Player(name, name)) for name in ("bea", "eva")]
        return world.begin()

    def act(self, world, mate, action):
        world.guest.side.act(self.mates[mate], action, 0)
        told = list(world.guest.side.effects(0))
        for effect in told:
            world.guest._carry_out(effect)
        world.deliver()
        return [
            e.update.event
            for e in told
            if isinstance(e, effects.Notify) and e.seat == self.mates[mate]
        ]

    def test_the_record_names_the_team_and_twins_are_told_apart(self, world):
        assert world.host.view.players["guest"].team == ("bea", "eva 2")

    def test_a_guess_is_played_when_all_present_propose_it(self, world):
        world.do("guest", actions.Propose("1234"))
        self.act(world, 0, actions.Propose("1234"))
        self.act(world, 1, actions.Propose("5678"))
        assert [member.proposal for member in world.guest.view.team] == ["1234", "1234", "5678"]
        self.act(world, 1, actions.Propose("12 34"))
        assert world.guest.view.round.guest.attempts == (Attempt("1234", 1, 2),)
        assert [member.proposal for member in world.guest.view.team] == [None] * 3

    def test_a_teammate_who_drops_does_not_block_the_team(self, world):
        world.do("guest", actions.Propose("1234"))
        self.act(world, 0, actions.Propose("1234"))
        world.guest.side.remove_seat(self.mates[1])
        world.guest.step()
        assert len(signed_by(world.guest, entries.Guess)) == 1

    def test_agreement_out_of_turn_is_played_when_the_turn_comes(self, world):
        world.play("g1234").do("guest", actions.Propose("5678"))
        for mate in (0, 1):
            self.act(world, mate, actions.Propose("5678"))
        assert world.play("h1234").guest.view.round.guest.attempts[1].guess == "5678"

    @pytest.mark.parametrize(
        "action",
        [
            actions.Guess("1234"),
            actions.GiveUp(),
            actions.Resign(),
            actions.Leave(),
            actions.Peek(),
            actions.Secret(),
            actions.Quit(),
        ],
        ids=lambda action: action.name,
    )
    def test_only_the_captain_decides(self, world, action):
        assert self.act(world, 0, action)[0].code == "wrong_role"
        assert world.guest.view.phase == "playing"

    def test_notes_are_shared_within_the_team_alone(self, world):
        self.act(world, 0, actions.Note(7, 2, "no"))
        assert world.guest.view.notes == (actions.Note(7, 2, "no"),)
        assert self.act(world, 0, actions.Note(7, 5, "no"))[0].code == "bad_note"
        self.act(world, 1, actions.Note(7, 2, "none"))
        assert world.guest.view.notes == world.host.view.notes == ()

    def test_a_short_handed_captain_waits_until_it_says_start(self):
        world = World(host={"team_size": 2})
        world.host.step()
        assert (world.host.view.phase, len(world.host.side.referee)) == ("gathering", 0)
        assert world.do("host", actions.Start()).begin().host.view.phase == "playing"
