"""The race's decisions, with no socket and no clock. A member's key is their name."""

from collections import Counter

import pytest

from tests.support.misbehaviour import FAULTS, KEYS, Fault, Race, read_folder, run_race
from torosnet.actions import Start
from torosnet.core import runs
from torosnet.core.rules import SIDES, Attempt, Rules
from torosnet.core.verdict import Hand, Player, Round, Verdict
from torosnet.engine.effects import Hangup, Send
from torosnet.errors import TorosnetError
from torosnet.party import actions, events, log, messages, views
from torosnet.party.entrant import EntrantMachine
from torosnet.party.heats import COUNTDOWN_TIME
from torosnet.party.machine import PartyConfig, PartyMachine, RememberTime
from torosnet.party.organiser import Organiser
from torosnet.party.stalling import RULING_TIME, WAIT_TIME, Links, Progress
from torosnet.party.state import Party
from torosnet.party.timetable import REST_TIME, Timetable

RULES = Rules(max_attempts=12)
OPENED = log.Opened("0" * 64, "Casa", KEYS["Casa"].public, "", Rules(), None, None, 2)
ANA, BETO = KEYS["Ana"].public, KEYS["Beto"].public
NOT_CRACKED = 13


def lobby(names, heats=None, swiss_rounds=None, *, minutes=None, bots=""):
    organiser = Organiser(Party(OPENED, "id"), None, Timetable(minutes))
    organiser.change_game(log.Game(RULES, swiss_rounds, heats, "keeper" if heats else None))
    for name in [*names, *bots]:
        come(organiser, name, "bot" if name in list(bots) else "phone")
    return organiser


def come(organiser, name, kind="phone"):
    organiser.enter(name, name, kind)
    organiser.present.add(name)


def started(organiser):
    organiser.start()
    organiser.advance()
    return organiser


def race(names, heats=1, **others):
    return started(lobby(names, heats, **others))


def wait(organiser, seconds):
    for _ in range(int(seconds)):
        organiser.advance(1)
        # What is ruled in one call is carried out in the next.
        organiser.advance()


def decide(organiser, pairing, winner, guest):
    players = {side: Player(key, key) for side, key in pairing.keys.items()}
    match, rounds = f"match {pairing.number}", (Round(1, Hand(), guest),)
    verdict = Verdict("verified", winner, None, {}, match, players, pairing.rules, rounds, ())
    progress = Progress(9, match, None, verdict, ended=SIDES, is_complete=True)
    organiser.follow(pairing.number, progress, Links(()))
    organiser.advance()


def crack(organiser, name, attempts):
    hand = Hand(attempts=(Attempt("", 0, 0),) * attempts, state="cracked")
    decide(organiser, organiser.party.open_for(name), "guest", hand)


def give_up(organiser, name):
    decide(organiser, organiser.party.open_for(name), "host", Hand(state="gave_up"))


def running(organiser):
    return "".join(run.keys["guest"] for run in organiser.party.open.values())


def table(organiser):
    return [(row.rank, row.name, row.heats) for row in organiser.party.standings()]


def restarted(organiser, lines=None):
    """With the first `lines` of its log after the opening one, and with nobody connected."""
    party = Party(OPENED, "id")
    for fact in organiser.facts[:lines]:
        party.apply(fact)
    for pairing in party.ended:
        pairing.verdict = organiser.party.pairings[pairing.number].verdict
    return Organiser(party, None)


def refusal_of(action, *arguments):
    with pytest.raises(TorosnetError) as refused:
        action(*arguments)
    return refused.value.details.get("reason", refused.value.code)


def test_one_player_alone_runs_every_heat_with_a_rest_between():
    organiser = race("a", heats=2)
    crack(organiser, "a", 5)
    wait(organiser, REST_TIME - 1)
    assert running(organiser) == ""
    wait(organiser, 1)
    crack(organiser, "a", 6)
    assert (organiser.party.phase, table(organiser)) == ("over", [(1, "a", (5, 6))])


def test_the_rest_have_a_countdown_once_half_of_the_people_have_finished():
    organiser = race("abcd", bots="xyz")
    for name in "xyza":
        crack(organiser, name, 5)
    assert organiser.ends_at is None
    crack(organiser, "b", 6)
    assert organiser.ends_at == COUNTDOWN_TIME
    wait(organiser, COUNTDOWN_TIME - 1)
    crack(organiser, "c", 4)
    assert running(organiser) == "d"
    wait(organiser, 1)
    (over,) = (each for each in organiser.news if isinstance(each, events.HeatOver))
    assert over.results[0] == events.Run("c", "c", 4, True, COUNTDOWN_TIME - 1, "match 3")
    assert over.results[-1] == events.Run("d", "d", NOT_CRACKED, False, None, None)


def test_giving_up_at_once_does_not_hurry_a_rival():
    organiser = race("ab")
    give_up(organiser, "a")
    wait(organiser, COUNTDOWN_TIME)
    assert organiser.ends_at == 2 * COUNTDOWN_TIME


def test_names_that_come_in_during_a_heat_do_not_start_its_countdown():
    organiser = race("abc")
    crack(organiser, "a", 5)
    for name in "xyz":
        come(organiser, name)
        organiser.advance()
        crack(organiser, name, 12)
    assert organiser.ends_at is None
    crack(organiser, "b", 5)
    assert organiser.ends_at == COUNTDOWN_TIME


def test_time_can_be_added_before_the_countdown_and_during_it():
    organiser = race("ab")
    organiser.add_time(10)
    crack(organiser, "a", 5)
    organiser.add_time(20)
    wait(organiser, COUNTDOWN_TIME + 29)
    assert running(organiser) == "b"
    wait(organiser, 1)
    assert organiser.party.phase == "over"


def test_the_countdown_stands_still_in_a_pause_and_with_nobody_there():
    organiser = race("ab")
    crack(organiser, "a", 5)
    organiser.pause()
    wait(organiser, 200)
    organiser.start()
    organiser.present.clear()
    wait(organiser, 200)
    assert organiser.ends_at - organiser.times.now == COUNTDOWN_TIME


@pytest.mark.parametrize("is_paused", [False, True])
def test_ending_a_heat_costs_those_who_are_still_running_the_most(is_paused):
    organiser = race("abc", heats=2)
    crack(organiser, "a", 12)
    organiser.follow(2, Progress(5, "begun"), Links(()))
    if is_paused:
        organiser.pause()
    organiser.end_heat()
    assert refusal_of(organiser.add_time, 60) == "not_now"
    wait(organiser, RULING_TIME + 1)
    assert table(organiser) == [(1, "a", (12,)), (2, "b", (13,)), (2, "c", (13,))]
    assert refusal_of(organiser.end_heat) == "not_now"


def test_a_run_cannot_be_given_as_a_walkover():
    organiser = race("ab")
    assert refusal_of(organiser.award_walkover, "a") == "not_playing"


def test_a_latecomer_joins_the_heat_under_way_and_pays_for_those_that_are_over():
    organiser = race("a", heats=2)
    crack(organiser, "a", 9)
    wait(organiser, REST_TIME + 5)
    come(organiser, "b")
    organiser.advance()
    crack(organiser, "b", 1)
    crack(organiser, "a", 9)
    assert table(organiser) == [(1, "b", (NOT_CRACKED, 1)), (2, "a", (9, 9))]


def test_leaving_and_coming_back_gives_no_second_run():
    organiser = race("abc")
    organiser.set_status("a", "left")
    organiser.advance()
    organiser.set_status("a", "in")
    organiser.advance()
    assert running(organiser) == "bc"


def test_a_head_start_comes_off_a_crack_and_not_off_giving_up():
    organiser = lobby("abc", heats=1)
    for name in "ab":
        organiser.give_head_start(name, 3)
    crack(started(organiser), "a", 7)
    give_up(organiser, "b")
    crack(organiser, "c", 5)
    assert table(organiser) == [(1, "a", (4,)), (2, "c", (5,)), (3, "b", (NOT_CRACKED,))]


def test_equal_totals_are_parted_by_time_and_everyone_has_a_row():
    organiser = lobby("abcde", heats=1)
    organiser.set_status("d", "left")
    organiser.set_status("e", "removed")
    started(organiser)
    for name, attempts in (("b", 5), ("a", 5), ("c", 4)):
        wait(organiser, 10)
        crack(organiser, name, attempts)
    rows = [(row.rank, row.name, row.seconds) for row in organiser.party.standings()]
    assert rows == [(1, "c", 30), (2, "b", 10), (3, "a", 20), (4, "d", 30), (4, "e", 30)]


def test_a_locked_phone_keeps_its_run_for_as_long_as_the_heat_lasts():
    organiser = race("ab")
    organiser.follow(2, Progress(5, "begun"), Links(()))
    organiser.add_time(3600)
    crack(organiser, "a", 5)
    organiser.present.remove("b")
    wait(organiser, 2 * WAIT_TIME)
    assert (running(organiser), organiser.party.open[2].stop) == ("b", None)


def test_phones_that_have_gone_home_do_not_hold_the_heats_up_for_ever():
    organiser = race("abc", heats=2)
    organiser.present = {"a"}
    crack(organiser, "a", 5)
    wait(organiser, WAIT_TIME + COUNTDOWN_TIME + REST_TIME)
    assert (len(organiser.party.heats), running(organiser)) == (2, "abc")
    crack(organiser, "a", 5)
    assert organiser.ends_at == organiser.times.now + COUNTDOWN_TIME


def test_the_bots_do_not_run_the_heats_while_the_people_take_a_break():
    organiser = race("a", heats=2, bots="x")
    for name in "ax":
        crack(organiser, name, 5)
    organiser.set_status("a", "away")
    wait(organiser, 60)
    assert running(organiser) == ""
    organiser.set_status("a", "in")
    organiser.advance()
    assert running(organiser) == "ax"


def test_a_restart_in_a_heat_keeps_its_runs_and_no_later_crack_seems_earlier():
    organiser = race("abc")
    wait(organiser, 40)
    crack(organiser, "b", 5)
    organiser = restarted(organiser)
    wait(organiser, 2 * WAIT_TIME)
    assert list(organiser.party.open) == [1, 3]
    organiser.present = set("abc")
    wait(organiser, 1)
    crack(organiser, "a", 5)
    crack(organiser, "c", 6)
    assert table(organiser) == [(1, "b", (5,)), (2, "a", (5,)), (3, "c", (6,))]


def test_a_crash_before_the_first_run_of_a_heat_does_not_lose_the_heat():
    organiser = lobby("", heats=1)
    come(organiser, "a", "computer")
    organiser = restarted(started(organiser), lines=-1)
    wait(organiser, 5)
    organiser.present.add("a")
    organiser.advance()
    assert running(organiser) == "a"


def test_a_run_that_this_computer_lost_is_begun_again():
    organiser = race("a")
    assert organiser.replay(1)
    crack(organiser, "a", 5)
    assert table(organiser) == table(restarted(organiser)) == [(1, "a", (5,))]


@pytest.mark.parametrize(
    ("game", "most"), [({}, 64), ({"heats": 1}, 200), ({"swiss_rounds": 3}, 200)]
)
def test_one_player_too_many_is_refused_until_there_is_room(game, most):
    organiser = lobby([f"p{number}" for number in range(most)], **game)
    assert refusal_of(come, organiser, "late") == "party_full"
    come(organiser, "p0")
    organiser.set_status("p0", "left")
    come(organiser, "late")
    assert refusal_of(organiser.set_status, "p0", "in") == "party_full"


def test_a_crowd_cannot_be_made_a_league():
    organiser = lobby([f"p{number}" for number in range(65)], heats=1)
    assert refusal_of(organiser.change_game, log.Game(RULES, None, None, None)) == "party_full"


def machine_of(*first_actions):
    """Ana is on a phone, and Beto on a computer."""
    machine = PartyMachine(PartyConfig(KEYS["Casa"]), Party(OPENED, "0" * 64), log.Log())
    machine.arrive(ANA, "Ana", "phone")
    machine.arrive(BETO, "Beto", "computer")
    for action in first_actions:
        machine.act(action)
    machine.effects(0)
    return machine


def test_the_lobby_changes_the_format_and_keeps_a_limit_that_was_chosen():
    machine = machine_of(actions.ChangeRules({"rounds": 3}), actions.Format(race=2))
    assert (machine.view.race.heats, machine.view.rules) == (2, RULES)
    machine.act(actions.Format(matches=3))
    assert machine.party.game == log.Game(Rules(), 3, None, None)
    machine.act(actions.ChangeRules({"max_attempts": 7, "hints": True}))
    machine.act(actions.Format(race=1))
    assert machine.party.game.rules == Rules(max_attempts=7, hints=True)


@pytest.mark.parametrize("limit", [12, 50])
def test_a_chosen_limit_is_kept_though_it_is_the_usual_one_of_a_format(limit):
    machine = machine_of(actions.ChangeRules({"max_attempts": limit}))
    for format in (actions.Format(race=1), actions.Format()):
        machine.act(format)
        assert machine.party.game.rules.max_attempts == limit


def test_added_time_is_stored_until_its_heat_is_over():
    first = machine_of(actions.Format(race=2), Start())
    first.act(actions.AddTime(30))
    assert RememberTime(0, 30) in first.effects(0)
    machine = PartyMachine(PartyConfig(KEYS["Casa"], added=30), first.party, log.Log())
    machine.act(actions.AddTime(10))
    assert RememberTime(0, 40) in machine.effects(0)
    machine.act(actions.EndHeat())
    assert RememberTime(0, 0) in machine.effects(0)


def test_a_computer_far_down_a_long_table_is_sent_its_own_row():
    machine = machine_of(actions.Format(race=1))
    for number in range(100):
        machine.arrive(f"{number:064}", f"p{number}", "phone")
    machine.act(Start())
    machine.effects(0)
    cracked = Hand(attempts=(Attempt("1234", 4, 0),), state="cracked")
    decide(machine._organiser, machine.party.open_for(ANA), "guest", cracked)
    machine.arrive(last := "f" * 64, "Zoe", "computer")
    link = machine.connect_entrant(last, is_local=False)
    machine.act(actions.End())
    entrant = EntrantMachine(stays=False)
    for effect in machine.effects(0):
        if isinstance(effect, Send) and effect.link == link:
            entrant.receive(effect.message, 0)
    own, table = machine.view.rows[-1], entrant.final_table
    assert (own.name, table.standings[-1].name, table.rank) == ("Zoe", "Zoe", 2)
    assert (len(table.standings), entrant.view.left_out) == (81, 22)


@pytest.mark.parametrize(
    "action",
    [
        actions.Format(race=1, matches=1),
        actions.ChangeRules({"rounds": 2}),
        actions.ChangeRules({"digits": 99}),
        actions.ChangeRules({"digits": "four"}),
        actions.ChangeRules({"unknown": 1}),
    ],
)
def test_a_game_that_makes_no_sense_is_refused(action):
    assert refusal_of(machine_of(actions.Format(race=1)).act, action) == "bad_rules"


@pytest.mark.parametrize("action", [actions.Format(race=1), actions.ChangeRules({"digits": 3})])
def test_the_game_cannot_be_changed_after_the_start(action):
    assert refusal_of(machine_of(Start()).act, action) == "not_now"


def test_a_lower_limit_shortens_a_head_start_even_from_the_last_party():
    machine = machine_of(*(actions.HeadStart(name, 5) for name in ("Ana", "Beto")), actions.End())
    machine.act(actions.Again())
    for now in (1, 10):
        machine.effects(now)
    machine.act(actions.ChangeRules({"max_attempts": 3}))
    machine.arrive(BETO, "Beto", "computer")
    assert [member.head_start for member in machine.party.members.values()] == [2, 2]


def test_a_computer_that_cannot_come_back_for_a_race_is_not_waited_for_or_blamed():
    machine = machine_of()
    link = machine.connect_entrant(BETO, is_local=False)
    machine.act(actions.Format(race=1))
    assert Hangup(link) in machine.effects(0)
    machine.act(Start())
    machine.effects(0)
    assert list(machine.party.heats[0].runs) == [ANA]
    machine.act(actions.End())
    machine.effects(0)
    beto = next(row for row in machine.view.rows if row.name == "Beto")
    assert (beto.presence, beto.cheated, beto.is_idle) == ("absent", 0, False)


@pytest.mark.parametrize(
    ("action", "phase"),
    [(actions.Pause(), "paused"), (actions.EndHeat(), "over"), (actions.End(), "over")],
)
def test_a_keeper_hears_of_what_happens_to_everyone(action, phase):
    machine = machine_of(actions.Format(race=2), Start())
    link = machine.connect_keeper(1)
    machine.effects(0)
    machine.act(action)
    sent = [e.message for e in machine.effects(0) if isinstance(e, Send) and e.link == link]
    assert [messages.read(each, messages.Placed).place.phase for each in sent] == [phase]


def test_another_party_after_a_race_is_the_same_race():
    machine = machine_of(actions.Format(race=2), Start())
    machine.connect_keeper(2)
    for now, action in enumerate((actions.End(), actions.Again())):
        machine.act(action)
        machine.effects(now)
    machine.effects(10)
    assert (machine.stage, machine.party.heat_count, machine.party.ended) == ("open", 2, [])


def test_a_runner_advances_as_the_possible_secrets_fall():
    attempts = (Attempt("1234", 0, 0), Attempt("5678", 2, 2), Attempt("5687", 4, 0))
    distances = [runs.distance(RULES, attempts[:count]) for count in range(4)]
    assert 0 == distances[0] < distances[1] < distances[2] < distances[3] == runs.FINISH


def anas_first_run(faults):
    """With real entries, in a race in which she would need three attempts."""

    def suits(each):
        each.attempts_needed = lambda name, rival: 3
        return not each.party.members[ANA].head_start

    played = next(filter(suits, (Race(seed, faults) for seed in range(20)))).run()
    party = read_folder(played).party
    return party, party.heats[0].runs[ANA]


def test_the_folder_proves_a_keepers_lie_and_the_run_counts_as_cracked_there():
    party, run = anas_first_run({"Casa": Fault("lie", match=1, attempt=1)})
    assert (run.verdict.cheater, party.cost_of(run)) == ("host", 3)


@pytest.mark.parametrize("kind", ["give_up", "resign", "leave", "quit", "vanish"])
def test_every_way_of_stopping_costs_the_limit_plus_one(kind):
    party, run = anas_first_run({"Ana": Fault(kind, match=1, attempt=2)})
    assert (run.verdict.cheater, party.cost_of(run)) == (None, run.rules.max_attempts + 1)


def test_a_few_races_keep_every_promise():
    counts = sum(map(run_race, range(12)), Counter())
    assert min(counts[kind] for kind in ("kills", "latecomers", "timed")) > 0


@pytest.mark.slow
def test_no_stop_pays_no_crack_is_lost_and_every_lie_is_proved():
    counts = sum(map(run_race, range(12, 50)), Counter())
    assert min(counts[kind] for kind in (*FAULTS, "rulings")) > 0


def test_a_heat_that_nobody_cracked_is_in_the_table_that_people_see():
    organiser = race("ab")
    organiser.end()
    for _ in range(3):
        organiser.advance(RULING_TIME)
    view = views.view_of(organiser.party, organiser.party.standings(), (), {"a": 0, "b": 1})
    assert [(row.rank, row.heats) for row in view.rows] == [(1, (NOT_CRACKED,))] * 2
