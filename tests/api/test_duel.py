"""What makes a bot testable: `score`, `duel`, and the seats of `torosnet.testing`."""

import asyncio
import random
import socket

import msgspec
import pytest

import torosnet
from torosnet import Rules, actions, events, testing


def first_fit(board):
    return board.candidates[0]


def any_fit(board):
    return random.choice(board.candidates)


async def first_fit_later(board):
    await asyncio.sleep(0)
    return board.candidates[0]


async def raises_later(board):
    raise KeyError("later")


def test_score_gives_an_attempt():
    assert torosnet.score("4271", "1234") == torosnet.Attempt("1234", 1, 2)
    assert torosnet.score("1122", "2212") == torosnet.Attempt("2212", 1, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda: torosnet.score("123", "1234"),
        lambda: torosnet.score(1234, "1234"),
        lambda: torosnet.duel("optimal", first_fit),
        lambda: torosnet.duel(first_fit, first_fit, 4),
        lambda: torosnet.duel(first_fit, first_fit, secrets="12"),
        lambda: torosnet.duel(first_fit, first_fit, secrets=(1234, 5678)),
        lambda: torosnet.duel(first_fit, first_fit, secrets=("1123", "5678")),
        lambda: torosnet.duel(first_fit, first_fit, move_time=-1),
        lambda: torosnet.play(first_fit, join="kitchen", enter=True),
        lambda: torosnet.play(first_fit, host=Rules(), code=True),
        lambda: torosnet.play(first_fit, code=True, on_event=print),
        lambda: torosnet.join(timeout=0),
        lambda: torosnet.host(port=70_000),
        lambda: torosnet.host_party(race=0),
        lambda: torosnet.host_party(bots=[first_fit]),
    ],
)
def test_a_wrong_call_is_an_input_error(call):
    with pytest.raises(torosnet.InputError):
        call()


def test_a_seed_repeats_a_duel_and_leaves_the_callers_random_numbers_alone():
    def guesses(seed):
        verdict = torosnet.duel(any_fit, torosnet.bot("medium"), Rules(rounds=2), seed=seed)
        return [(hand.secret, hand.attempts) for r in verdict.rounds for hand in (r.host, r.guest)]

    before = random.getstate()
    assert guesses(1) == guesses(1) != guesses(2)
    assert len({secret for secret, _ in guesses(1)}) == 4
    assert random.getstate() == before


def test_secrets_are_the_hosts_and_the_guests_for_their_first_rounds():
    rules = Rules(rounds=2)
    first, second = torosnet.duel(
        any_fit, any_fit, rules, secrets=(["0123", "4567"], "9305")
    ).rounds
    assert (first.host.secret, first.guest.secret, second.host.secret) == ("0123", "9305", "4567")


@pytest.mark.parametrize(
    ("strategy", "code"),
    [
        (lambda board: 1 / 0, "bot_crashed"),
        (raises_later, "bot_crashed"),
        (lambda board: "1123", "bot_illegal"),
        (lambda board: None, "bot_illegal"),
    ],
)
def test_a_fault_is_in_the_verdict_and_a_strict_duel_raises_it(strategy, code, tmp_path):
    verdict = torosnet.duel(first_fit, strategy, record=tmp_path / "r")
    assert [(f.side, f.round, f.attempt, f.code) for f in verdict.faults] == [("guest", 1, 1, code)]
    assert msgspec.to_builtins(verdict)["faults"][0]["code"] == code
    assert torosnet.verify(tmp_path / "r") == verdict != torosnet.duel(first_fit, strategy)
    with pytest.raises(torosnet.BotError) as raised:
        torosnet.duel(first_fit, strategy, strict=True)
    assert raised.value.code == code


def test_an_async_strategy_plays_all_its_moves_on_one_loop():
    loops = []

    async def strategy(board):
        loops.append(asyncio.get_running_loop())
        return await first_fit_later(board)

    verdict = torosnet.duel(strategy, first_fit, secrets=("4271", "4271"), strict=True)
    assert verdict.rounds[0].host.attempts == verdict.rounds[0].guest.attempts
    assert (len(loops) > 1, len(set(loops))) == (True, 1)
    rows = torosnet.arena(first_fit_later, first_fit, rules=Rules(3), rounds=3)
    assert [(row.rank, row.faults) for row in rows] == [(1, 0), (1, 0)]


def test_an_async_strategy_that_hangs_runs_out_of_time():
    verdict = torosnet.duel(
        lambda board: asyncio.Event().wait(), torosnet.bot("easy"), move_time=0.3
    )
    assert (verdict.faults[-1].code, verdict.rounds[0].host.state) == ("bot_timeout", "gave_up")


@pytest.mark.system
def test_a_record_that_cannot_be_written_is_refused_before_any_move(tmp_path):
    (tmp_path / "file").touch()
    boards = []
    with pytest.raises(torosnet.StorageError):
        torosnet.duel(boards.append, boards.append, record=tmp_path / "file" / "r.jsonl")
    assert boards == []


async def test_two_seats_play_with_no_socket_and_no_file(tmp_path, monkeypatch):
    async def play(seat):
        async for update in seat.updates():
            if isinstance(update.event, events.NeedSecret):
                await seat.act(actions.Secret())
            elif isinstance(update.event, events.YourTurn):
                await seat.act(actions.Guess(first_fit(update.view.board)))
        return await seat.result()

    with monkeypatch.context() as patched:
        patched.setattr(socket.socket, "__init__", lambda *_, **__: pytest.fail("a socket"))
        async with testing.seats(Rules(3, rounds=2), secrets=("012", "987")) as (host, guest):
            assert (host.view.side, guest.view.side, guest.view.phase) == (
                "host",
                "guest",
                "playing",
            )
            ours, theirs = await asyncio.gather(play(host), play(guest))
    assert (ours, ours.verdict, ours.rounds[0].guest.secret) == (theirs, "verified", "987")
    assert list(tmp_path.iterdir()) == []


async def test_a_strategy_at_a_test_seat_is_awaited_on_the_tests_loop():
    guesses = asyncio.Queue()
    async with testing.seats(
        secrets=("4271", "9305"), host=any_fit, guest=lambda _: guesses.get()
    ) as (_, guest):
        await guesses.put("4271")
        assert (await guest.result()).rounds[0].guest.state == "cracked"


@pytest.mark.parametrize("leaver", [0, 1])
async def test_when_one_test_seat_quits_the_other_gets_its_verdict(leaver):
    async with testing.seats() as seats:
        await seats[leaver].act(actions.Quit())
        assert [(await seat.result()).verdict for seat in seats] == ["unfinished"] * 2


async def test_a_move_that_the_end_of_its_match_cuts_short_is_cancelled(caplog):
    thinking, cancelled = asyncio.Event(), asyncio.Event()

    async def ponders(board):
        thinking.set()
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    async with testing.seats(secrets=("4271", "9305"), guest=ponders) as (host, guest):
        await thinking.wait()
        await host.act(actions.Resign())
        assert (await guest.result()).winner == "guest"
    await asyncio.wait_for(cancelled.wait(), 20)
    assert "The bot" not in caplog.text


@pytest.mark.system
@pytest.mark.parametrize("place", ["r.jsonl", "records/"])
def test_a_folder_that_only_seems_writable_is_refused_before_any_move(tmp_path, monkeypatch, place):
    def refuse(*_, **__):
        raise PermissionError(13, "Access is denied")

    boards = []
    monkeypatch.setattr("pathlib.Path.touch", refuse)
    with pytest.raises(torosnet.StorageError, match="Access is denied"):
        torosnet.duel(boards.append, boards.append, record=f"{tmp_path}/{place}")
    assert boards == []
