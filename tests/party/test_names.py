"""Who gets into a party under which name, and which key each bot has."""

from contextlib import closing

import pytest

from torosnet.actions import Allow, Deny, Start
from torosnet.core import names
from torosnet.core.verdict import Player
from torosnet.errors import TorosnetError
from torosnet.party import actions
from torosnet.runtime.newcomers import Phone
from torosnet.runtime.party.host import PartyHost
from torosnet.runtime.party.opening import Settings, WantedBot
from torosnet.store.data_dir import DataDir
from torosnet.ui.present import name_questions, party

LAPTOP, OTHER_LAPTOP = "1" * 64, "2" * 64


@pytest.fixture
def data_dir(tmp_path):
    with closing(DataDir(tmp_path)) as opened:
        yield opened


def begin(data_dir, *bots, is_new=True):
    settings = Settings(name="Marta", bots=bots, is_new=is_new)
    host = PartyHost(data_dir, settings, "127.0.0.1", 0)
    # It is never run, so its port and its lock are given back for the next.
    host._held.close()
    host._take_up()
    return host


@pytest.fixture
async def host(data_dir):
    return begin(data_dir)


def refusal_of(call, *arguments):
    with pytest.raises(TorosnetError) as refused:
        call(*arguments)
    return refused.value.code


def enter(host, browser, name):
    return host.admit_phone(Phone(browser, name))


def asked(host, browser, name):
    """What the organiser reads when this phone gives this name."""
    assert refusal_of(enter, host, browser, name) == "name_asked"
    return " ".join(name_questions.question(host.newcomers.questions.having("open")[-1]))


def shown(host):
    return [row.name for row in host.view.rows]


async def test_different_names_come_in_unasked_with_keys_of_their_own(host):
    given = ["राम", "रमा", "Ana 🐄", "Ana 🐂", "Lina", "Li Na", "🐄", "🐂", "❤️"]
    assert len({enter(host, name, name) for name in given}) == len(given)
    assert shown(host) == given


async def test_a_name_that_cannot_be_seen_is_refused(host):
    key = enter(host, "a", "Ana")
    assert refusal_of(enter, host, "b", "\u200b") == "bad_name"
    assert refusal_of(host.act, actions.Rename(key, "\u3164")) == "bad_name"
    assert refusal_of(begin, host.data_dir, WantedBot("easy", "\u2800", True)) == "bad_name"


async def test_a_late_yes_does_not_turn_a_phone_that_came_in_into_someone_else(host):
    jose = enter(host, "a", "José")
    assert "José, who is connected" in asked(host, "b", "jose")
    pepe = enter(host, "b", "Pepe")
    assert refusal_of(host.act, Allow("José")) == "not_asked"
    assert (enter(host, "a", None), enter(host, "b", "José")) == (jose, pepe)


async def test_a_yes_after_a_no_moves_the_player_to_the_new_phone(host):
    jose = enter(host, "a", "José")
    host.set_presence(jose, False)
    assert "not connected" in asked(host, "b", "José")
    host.act(Deny("José"))
    assert refusal_of(enter, host, "b", "José") == "name_denied"
    host.act(Allow("José"))
    assert (enter(host, "b", "José"), enter(host, "a", None)) == (jose, None)


@pytest.mark.parametrize("name", ["PabIo", "Pаblo", "Pablo."], ids=ascii)
async def test_a_look_alike_needs_a_yes_and_is_then_another_player(host, name):
    pablo = enter(host, "a", "Pablo")
    assert "looks like another player's: Pablo" in asked(host, "b", name)
    host.act(Allow(name))
    assert enter(host, "b", name) not in (pablo, None)
    assert [each.partition(" (")[:2] for each in shown(host)] == [("Pablo", " ("), (name, " (")]


async def test_a_look_alike_of_a_player_from_another_evening_needs_a_yes_too(host):
    host.data_dir.local_players.named("Pablo")
    assert "looks like" in asked(host, "a", "PabIo")
    assert "a player of this computer" in asked(host, "a", "pablo")


async def test_the_name_of_a_computer_or_a_bot_needs_a_yes(data_dir):
    host = begin(data_dir, WantedBot("easy", "Robi", True))
    host.admit_computer(Player("Papá", LAPTOP))
    assert "Robi" in asked(host, "a", "robi")
    assert "Papá" in asked(host, "a", "Papá")
    host.act(Allow("Papá"))
    phone = enter(host, "a", "Papá")
    host.set_presence(host.party.key_of("Robi"), False)
    host.act(Start())
    (match,) = party.overview(host.view).matches
    assert len({side.who.name for side in match.sides}) == 2
    with pytest.raises(TorosnetError, match=r"any of these: Papá \(.*, Papá \("):
        host.act(actions.Walkover("Papá"))
    host.act(actions.Walkover(host.party.members[phone].called))
    assert host.party.standings()[0].key == phone


async def test_a_name_given_by_the_organiser_means_that_player(host):
    jose, _ = enter(host, "a", "José"), enter(host, "c", "Eva")
    host.act(actions.Rename("José", "Pepe"))
    assert "Pepe, who is connected" in asked(host, "b", "pepe")
    host.act(Allow("Pepe"))
    assert enter(host, "b", "pepe") == jose
    assert refusal_of(host.act, actions.Rename("Eva", "PEPE")) == "name_taken"


async def test_a_browsers_own_player_needs_a_yes_if_another_has_that_name_tonight(data_dir):
    papa = enter(begin(data_dir), "a", "Papá")
    host = begin(data_dir)
    host.admit_computer(Player("Papá", LAPTOP))
    assert "looks like" in asked(host, "a", "Papá")
    host.act(Allow("Papá"))
    assert enter(host, "a", "Papá") == papa


async def test_the_organisers_own_phone_is_not_said_to_be_in_already(host):
    assert asked(host, "a", "marta") == "A phone says it is you, Marta."
    host.act(Allow("Marta"))
    assert enter(host, "a", "marta") == host.party.opened.key


async def test_a_computer_with_a_name_in_use_waits_for_a_yes(host):
    enter(host, "a", "Pablo")
    twin = Player("PabIo", LAPTOP)
    assert refusal_of(host.admit_computer, twin) == "name_asked"
    host.act(Deny("PabIo"))
    assert refusal_of(host.admit_computer, twin) == "name_denied"
    assert refusal_of(host.admit_computer, twin) == "name_asked"
    host.act(Allow("PabIo"))
    host.admit_computer(twin)
    host.set_presence(LAPTOP, False)
    host.admit_computer(twin)
    assert host._machine.is_present(LAPTOP)


async def test_a_computer_whose_name_cannot_be_seen_comes_in_and_is_shown(host):
    host.admit_computer(Player("\u200b", LAPTOP))
    assert shown(host)[0].startswith(f"{names.UNSEEN} (")
    assert refusal_of(host.admit_computer, Player(" ", OTHER_LAPTOP)) == "name_asked"


def keys_of(host):
    return {member.name: key for key, member in host.party.members.items()}


async def test_the_order_of_the_bots_changes_no_key(data_dir):
    ana, bea = (WantedBot("medium", name, is_named=True) for name in ("Ana", "Bea"))
    plain = WantedBot("medium", "medium")
    first = keys_of(begin(data_dir, ana, bea, plain, plain))
    assert len(set(first.values())) == 4
    assert keys_of(begin(data_dir, plain, bea, plain, ana)) == first
    assert keys_of(begin(data_dir, bea)) == {"Bea": first["Bea"]}


async def test_bots_whose_keys_went_by_their_order_keep_them(data_dir):
    players, stored = data_dir.local_players, {}
    host = begin(data_dir)
    for name, spelling in (("Ana", "medium"), ("Bea", "medium 2")):
        stored[name] = players.key_of(players.bot(spelling)).public
        host._machine.arrive(stored[name], name, "bot")
    host._driver.step()
    bots = [WantedBot("medium", name, is_named=True) for name in ("Bea", "Ana")]
    assert keys_of(begin(data_dir, *bots, is_new=False)) == stored
    assert keys_of(begin(data_dir, *bots)) == stored


async def test_one_yes_lets_in_all_who_are_coming_back_and_nobody_else(host):
    keys = {name: enter(host, name * 20, name) for name in ("Ana", "Beto", "Pablo")}
    assert refusal_of(host.act, actions.AllowAll()) == "not_asked"
    for name in ("Ana", "Beto"):
        host.set_presence(keys[name], False)
    for name in keys:
        asked(host, f"new {name}", name)
    host.act(actions.AllowAll())
    assert [enter(host, f"new {name}", name) for name in ("Ana", "Beto")] == [*keys.values()][:2]
    assert refusal_of(enter, host, "new Pablo", "Pablo") == "name_asked"
