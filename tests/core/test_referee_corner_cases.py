"""The corners of protocol.md, sections 1 to 5, that the vectors leave open."""

import json
import random

import msgspec
import pytest

from tests.support.forge import OTHER, Forge, fixed
from tests.support.matches import judge
from tests.support.vectors import GUEST_WINS, HOST_WINS, HOST_WINS_OPENING, fair, house, under_way
from torosnet import Attempt, Board, Finding, Rules
from torosnet.core import crypto, entries, record, wordlist
from torosnet.core.referee import Referee
from torosnet.core.rules import SIDES, misfits


def outcome(forge):
    verdict = judge(forge.data)
    return verdict.verdict, verdict.winner, verdict.owes


def findings(forge):
    """Each finding with all that it says, but for its side's key, which is checked here."""
    verdict, said = judge(forge.data), []
    for finding in verdict.findings:
        fields = msgspec.to_builtins(finding)
        assert fields.pop("key", None) == (finding.side and verdict.players[finding.side].key)
        said.append(fields)
    return said


def kinds(forge):
    return [(found.kind, found.side) for found in judge(forge.data).findings]


def damage(data):
    verdict = judge(data)
    assert (verdict.verdict, verdict.winner, verdict.owes) == ("invalid", None, {})
    (found,) = verdict.findings
    assert found.kind == "damaged"
    return found.line, found.cause


def parsed(line):
    return entries.parse(json.loads(line))


def split_match():
    """The guest has made two second guesses, and the host has answered both."""
    forge = under_way()
    forge.fork().play("g9012")
    return forge.play("g5678")


# What a verdict shows


def test_a_verdict_names_the_match_its_rules_and_its_players():
    forge = Forge(digits=5, offer={"team": ["bea", "leo"]})
    verdict = judge(forge.data)
    assert (verdict.match, verdict.rules) == (forge.match, Rules(digits=5))
    assert [(side, p.name, p.team) for side, p in verdict.players.items()] == [
        ("host", "ana", ("bea", "leo")),
        ("guest", "eva", ()),
    ]


def test_an_offer_alone_shows_its_host_and_its_rules():
    verdict = judge(Forge(digits=5).lines[0])
    assert (verdict.match, verdict.rules, verdict.rounds) == (None, Rules(digits=5), ())
    assert [player.name for player in verdict.players.values()] == ["ana"]


def test_a_referee_with_no_entry_has_nothing_valid():
    verdict = Referee().verdict()
    assert (verdict.verdict, verdict.rules, verdict.players) == ("invalid", None, {})


def test_a_round_is_listed_from_its_first_commitment():
    forge = fair(rounds=2)
    listed = [len(judge(b"".join(forge.lines[:length])).rounds) for length in (2, 3)]
    listed.append(len(judge(forge.data).rounds))
    listed.append(len(judge(forge.next_round().commit("host").data).rounds))
    assert listed == [0, 1, 1, 2]


def test_each_round_shows_its_winner_and_how_each_side_finished():
    forge = Forge(rounds=4, max_attempts=1)
    forge.whole_round("g4271 h-").whole_round("h9305 g1234").whole_round("g- h1234").start()
    assert [(r.round, r.winner, r.host.state, r.guest.state) for r in judge(forge.data).rounds] == [
        (1, "guest", "gave_up", "cracked"),
        (2, "host", "cracked", "out_of_attempts"),
        (3, "draw", "out_of_attempts", "gave_up"),
        (4, None, "guessing", "guessing"),
    ]


def test_a_hand_shows_its_opening_once_there_is_one():
    forge = under_way().close("host")
    (round,) = judge(forge.data).rounds
    assert {"secret": round.host.secret, "salt": round.host.salt} == forge.opening("host")
    assert (round.guest.secret, round.guest.salt) == (None, None)
    assert round.guest.commitment == forge.commitment("guest")


def test_closes_are_reported_with_their_sides_and_reasons():
    forge = under_way().close("guest", "resign").close("host", "leave")
    assert kinds(forge) == [("left", "host"), ("resigned", "guest")]


@pytest.mark.parametrize(
    ("data", "status"),
    [(fair().data, 0), (under_way("g1234=3T1V").data, 1), (under_way().data, 3), (b"?", 4)],
    ids=["verified", "cheated", "unfinished", "invalid"],
)
def test_each_verdict_has_its_exit_status(data, status):
    assert judge(data).exit_code == status


def test_only_a_proof_blames_a_side():
    proofs = "false_answer impossible_answer false_reveal illegal_secret copied_commitment"
    assert all(Finding(kind).is_proof for kind in [*proofs.split(), "illegal_move"])
    assert not any(Finding(kind).is_proof for kind in ("damaged", "conflict", "left"))


def test_a_finding_in_json_has_only_the_fields_that_apply():
    assert msgspec.to_builtins(judge(b"").findings[0]) == {
        "kind": "damaged",
        "cause": "empty",
        "line": 1,
    }


# Proofs


def test_a_false_answer_is_shown_beside_the_true_one():
    lie = {"round": 1, "attempt": 2, "guess": "5678", "given": "0T1V", "true": "1T0V"}
    forge = Forge().whole_round("g1234 h- g5678=0T1V g-")
    assert findings(forge) == [{"kind": "false_answer", "side": "host"} | lie]


def test_a_lie_of_the_guest_outlives_its_round():
    forge = Forge(rounds=2).whole_round("g- h1234=0T0V h-")
    assert kinds(forge) == [("false_answer", "guest")]


def test_an_impossible_answer_is_the_first_that_no_number_fits():
    lie = {"round": 1, "attempt": 2, "guess": "5678", "given": "0T1V"}
    forge = under_way("g1234=0T0V h- g5678=0T1V g9012=0T0V")
    assert findings(forge) == [{"kind": "impossible_answer", "side": "host"} | lie]


def test_an_answer_that_only_a_leading_zero_fits_is_possible_where_that_is_allowed():
    script = "g1234=3T0V h- g5234=3T0V g6789=0T0V"
    assert kinds(under_way(script, leading_zero=True)) == []


@pytest.mark.parametrize("guess", ["42710", "427103", "427156"])
def test_true_answers_of_four_bulls_and_more_are_possible(guess):
    digits = len(guess)
    secrets = {"host": "427156"[:digits], "guest": "930582"[:digits]}
    other = guess[:-1] + "9"
    assert kinds(Forge(digits=digits).start(**secrets).play(f"g{other} h- g{guess}")) == []


def test_answers_that_only_the_last_number_fits_are_possible():
    forge = Forge(digits=3).start(host="987", guest="012").play("g987 h012")
    assert kinds(forge) == []


def test_a_move_that_is_right_but_for_its_side_is_illegal():
    forge = under_way().guess("host", "5678")
    assert findings(forge) == [{"kind": "illegal_move", "side": "host", "round": 1, "attempt": 2}]


def test_a_foul_has_the_round_of_its_parent_and_no_attempt_where_none_was_due():
    forge = fair(rounds=2).move("host", "give_up", round=7)
    assert findings(forge) == [{"kind": "illegal_move", "side": "host", "round": 2}]


def test_a_foul_of_another_kind_has_no_attempt():
    forge = under_way().close("host", secret="4217")
    assert findings(forge)[0] == {"kind": "false_reveal", "side": "host", "round": 1}


def test_the_guest_may_not_copy_a_commitment_either():
    forge = fair(rounds=2).next_round().commit("host")
    forge.move("guest", "commit", commitment=forge.commitment("host"))
    assert kinds(forge) == [("copied_commitment", "guest")]


def test_a_commitment_cannot_be_opened_twice():
    forge = under_way(GUEST_WINS, rounds=2).reveal("guest").close("guest")
    assert kinds(forge) == [("false_reveal", "guest"), ("left", "guest")]


@pytest.mark.parametrize("first", ["host", "guest"])
def test_of_two_proofs_at_one_place_the_hosts_is_first(first):
    forge = under_way()
    forge.fork().reveal(first)
    forge.reveal(OTHER[first])
    assert kinds(forge) == [("illegal_move", "host"), ("illegal_move", "guest")]
    assert judge(forge.data).cheater == "host"


def test_no_move_is_due_after_the_last_reveal():
    assert findings(fair().reveal("host"))[0] == {
        "kind": "illegal_move",
        "side": "host",
        "round": 1,
    }


def test_a_move_after_a_foul_is_void():
    forge = under_way().guess("guest", "1123").reveal("host")
    assert kinds(forge) == [("illegal_move", "guest")]


# Closes


def test_a_close_that_is_a_foul_opens_nothing():
    (round,) = judge(under_way().close("host", secret="4217").data).rounds
    assert round.host.secret is None


def test_a_close_does_not_open_the_commitment_of_another_branch():
    forge = Forge().next_round().commit("guest")
    stray = forge.fork()
    stray.secrets["host"] = "5678"
    stray.commit("host").close("host")
    forge.commit("host").close("guest", "resign")
    assert outcome(forge) == ("unfinished", None, {"host": "reveal"})


def test_a_match_is_not_played_out_when_an_earlier_round_is():
    forge = under_way(GUEST_WINS, rounds=2).close("host").close("guest")
    assert outcome(forge) == ("unfinished", None, {})


def test_the_reveal_of_an_earlier_round_is_no_ending():
    forge = under_way(GUEST_WINS, rounds=2).reveal("guest").close("host", "resign")
    assert outcome(forge) == ("unfinished", "guest", {"guest": "close"})


def test_one_side_may_end_with_its_last_reveal_and_the_other_with_a_close():
    forge = Forge(rounds=2).whole_round(HOST_WINS).start().play(HOST_WINS_OPENING)
    assert outcome(forge.reveal("host").close("guest")) == ("verified", "host", {})


def test_a_close_after_the_last_reveal_is_a_conflict():
    assert kinds(fair().close("host", opens=False)) == [("left", "host"), ("conflict", "host")]


def test_the_guest_may_leave_before_the_host_has_moved():
    assert kinds(Forge().close("guest", opens=False)) == [("left", "guest")]


def test_a_drawn_last_round_does_not_save_a_side_that_is_behind():
    assert outcome(fair(rounds=2).whole_round("h- g-")) == ("verified", "guest", {})


# Branches


def test_a_split_is_reported_with_its_round():
    assert findings(split_match()) == [
        {"kind": "conflict", "side": "guest"},
        {"kind": "split", "round": 1},
    ]


def test_a_resignation_does_not_settle_a_split_match():
    forge = split_match().close("host", "resign").close("guest")
    assert outcome(forge) == ("unfinished", None, {})


def test_of_two_moves_that_nobody_builds_on_the_first_read_counts():
    forge = under_way()
    forge.fork().move("guest", "give_up")
    assert outcome(forge.guess("guest", "5678")) == ("unfinished", None, {"host": "guess"})


def test_a_move_is_built_on_by_any_of_its_children():
    forge = under_way("g1234 h-")
    forge.fork().guess("guest", "9012")
    forge.guess("guest", "5678").close("guest").answer("host")
    (round,) = judge(forge.data).rounds
    assert round.guest.attempts == (Attempt("1234", 1, 2), Attempt("5678", 1, 0))


@pytest.mark.parametrize("ask", [Referee.verdict, lambda referee: referee.position])
def test_asking_after_each_entry_changes_no_verdict(ask):
    forge = under_way()
    forge.fork().guess("guest", "8765")
    forge.fork().play("g9012")
    forge.fork().play("g5678")
    forge.guess("guest", "4271")
    for length in range(2, len(forge.lines) + 1):
        referee = Referee()
        for line in forge.lines[:length]:
            referee.add(parsed(line))
            ask(referee)
        assert referee.verdict() == judge(b"".join(forge.lines[:length]))
    assert referee.verdict().findings[-1].kind == "split"


def test_heads_are_the_entries_with_no_child_and_stand_for_their_ancestors():
    referee = Referee()
    record.read_into(referee, [(forge := split_match()).data.decode()])
    *_, one_answer, other_guess, other_answer = map(parsed, forge.lines)
    assert list(referee.heads) == [one_answer.hash, other_answer.hash]
    assert referee.beyond([one_answer.hash, fixed("unknown")]) == [other_guess, other_answer]


def test_a_record_is_written_with_the_chain_before_the_strays():
    forge = under_way()
    forge.fork().guess("guest", "9012")
    *start, stray, guess, answer = forge.play("g5678").lines
    referee = Referee()
    record.read_into(referee, [forge.data.decode()])
    assert record.write(referee) == b"".join([*start, guess, answer, stray])


def test_strays_are_the_entries_off_the_chain():
    referee = Referee()
    assert referee.strays == 0
    record.read_into(referee, [split_match().data.decode()])
    assert referee.strays == 4


def test_an_entry_is_new_only_once():
    referee, offer = Referee(), parsed(Forge().lines[0])
    assert offer.hash not in referee
    assert [referee.add(offer), referee.add(offer)] == [True, False]
    assert offer.hash in referee


# Damage


def test_damage_after_an_offer_alone_is_invalid():
    assert damage(Forge().lines[0] + b"?") == (2, "not_json")


def test_an_accept_of_another_offer_is_of_another_match():
    assert damage(Forge().lines[0] + Forge(digits=5).lines[1]) == (2, "other_match")


def test_no_entry_may_follow_the_offer_but_its_accept():
    forge = Forge().next_round()
    forge.close("host", opens=False, prev=parsed(forge.lines[0]).hash)
    assert damage(forge.data) == (3, "out_of_place")


def test_no_entry_may_follow_a_close():
    forge = under_way("").close("host")
    forge.close("guest", prev=parsed(forge.lines[-1]).hash)
    found = judge(forge.data).findings[0]
    assert (found.line, found.cause) == (6, "out_of_place")


def test_damage_is_on_its_own_line_however_much_follows():
    assert damage(fair().data.replace(b'"cows":2', b'"cows":1', 1) + b"?") == (6, "bad_signature")


def offer_with(**fields):
    return Forge(offer=fields).lines[0]


def answer_with(**fields):
    answer = {"attempt": 1, "bulls": 1, "cows": 2} | fields
    return under_way("").guess("guest", "1234").move("host", "answer", **answer).data


def signed_as(change):
    offer = json.loads(offer_with())
    return json.dumps(offer | {"sig": change(offer["sig"])}).encode()


MALFORMED = {
    "short nonce": offer_with(nonce="ab" * 31),
    "nonce in capitals": offer_with(nonce="AB" * 32),
    "nonce and a line feed": offer_with(nonce="ab" * 32 + "\n"),
    "signature in capitals": signed_as(str.upper),
    "signature and a line feed": signed_as(lambda sig: sig + "\n"),
    "empty name": offer_with(name=""),
    "three teammates": offer_with(team=["bea", "leo", "pau"]),
    "negative count": answer_with(cows=-1),
    "count of 2^53": answer_with().replace(b'"cows":2', b'"cows":9007199254740992'),
    "field beside the body": b'{"also":1,' + offer_with()[1:],
    "sixth rule": Forge(colours=6).data,
    "rule misspelt": offer_with().replace(b'"rounds"', b'"rondas"'),
    "field in an opening": under_way().close("host", also=1).data,
    "null ext": offer_with(ext=None),
    "float in ext": offer_with(ext={"a": 1.5}),
    "version as text": offer_with(v="2"),
    "rule left out": offer_with(rules={"digits": 4}),
}


@pytest.mark.parametrize("case", MALFORMED)
def test_what_is_not_exactly_an_entry_is_malformed(case):
    assert damage(MALFORMED[case])[1] == "malformed"


P = 2**255 - 19
E = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826


@pytest.mark.parametrize("y", [0, 1, P - 1, E, P - E, P], ids=["0", "1", "p-1", "e", "p-e", "p"])
def test_each_key_that_the_protocol_calls_weak_is_refused(y):
    assert damage(offer_with(key=y.to_bytes(32, "little").hex())) == (1, "weak_key")


def test_a_name_may_be_one_character():
    assert judge(offer_with(name="a")).verdict == "unfinished"


def test_the_largest_count_is_well_formed_though_illegal():
    assert judge(answer_with(cows=2**53 - 1)).findings[0].kind == "illegal_move"


def test_a_later_version_is_unsupported_even_in_our_shape():
    assert damage(offer_with(v=2)) == (1, "unsupported")


def test_an_entry_may_take_4096_bytes():
    def of_size(size):
        return offer_with(ext={"a": "x" * (size - len(offer_with(ext={"a": ""}).strip()))})

    assert judge(of_size(4096)).verdict == "unfinished"
    assert damage(of_size(4097)) == (1, "too_large")


def spaced_to(length):
    offer = offer_with().decode().strip()
    return "{" + " " * (length - len(offer)) + offer[1:]


def test_an_entry_may_be_spread_over_65536_characters():
    assert judge(spaced_to(65_536).encode()).verdict == "unfinished"
    assert damage(spaced_to(65_537).encode()) == (1, "too_large")


@pytest.mark.parametrize(
    ("spaces", "cut"), [(70_000, 65_536), (70_000, 69_000), (65_535, 65_538), (65_533, 65_536)]
)
def test_an_entry_spread_too_far_is_too_large_though_a_read_ends_inside_it(spaces, cut):
    text = "{" + " " * spaces + offer_with().decode()[1:]
    (found,) = record.read_into(Referee(), [text[:cut], text[cut:]])
    assert found.cause == "too_large"


def test_junk_far_into_a_file_is_not_taken_for_a_long_entry():
    assert damage(b"\n" * 70_000 + b"?") == (70_001, "not_json")


def test_a_record_may_be_as_long_as_its_limit(monkeypatch):
    assert (record.MAX_ENTRIES, record.MAX_RECORD_BYTES) == (405_000, 405_000 * 4096)
    monkeypatch.setattr(record, "MAX_RECORD_BYTES", len(offer_with()))
    assert judge(offer_with()).verdict == "unfinished"
    assert damage(offer_with() + b" ")[1] == "too_large"


def test_a_record_claims_the_match_of_the_accept_in_its_second_place():
    forge = under_way()
    offer, accept, commit, *_ = (line.decode() for line in forge.lines)
    starts = [offer + accept + "?", offer, offer + commit, "?"]
    assert [record.match_of([start]) for start in starts] == [forge.match, None, None, None]


def test_signing_a_body_gives_the_entry_that_the_protocol_describes():
    forge = Forge()
    offer = parsed(forge.lines[0])
    assert entries.sign(offer.body, crypto.SigningKey(forge.seeds["host"])) == offer


@pytest.mark.parametrize(("length", "cause"), [(300_000, "too_large"), (300, "not_json")])
def test_a_string_that_outruns_the_window_is_too_large_and_a_short_cut_one_is_not(length, cause):
    (found,) = record.read_into(Referee(), ['{"body":"', *["x" * 100] * (length // 100)])
    assert found.cause == cause


def test_misfits_numbers_the_attempts_that_a_secret_would_answer_otherwise():
    attempts = [Attempt("1234", 1, 2), Attempt("5678", 0, 1), Attempt("9012", 0, 2)]
    assert (misfits("4271", attempts), misfits("5678", attempts)) == ((2,), (1, 2, 3))


def test_the_latest_entries_come_in_their_order_of_arrival():
    referee, lines = Referee(), fair().lines
    record.read_into(referee, [b"".join(lines).decode()])
    for count in (0, 1, 3):
        assert [entry.line + b"\n" for entry in referee.latest(count)] == lines[
            len(lines) - count :
        ]


def position_of(forge):
    record.read_into(referee := Referee(), [forge.data.decode()])
    return referee.position


def test_the_next_attempt_counts_a_guess_that_awaits_its_answer():
    forge = under_way("g1234")
    assert [*map(position_of(forge).next_attempt, SIDES)] == [1, 2]
    assert [*map(position_of(forge.guess("host", "1234")).next_attempt, SIDES)] == [2, 2]
    assert [*map(position_of(under_way("g4271 h9305").reveals()).next_attempt, SIDES)] == [2, 2]


@pytest.mark.parametrize(
    ("script", "host", "guest"),
    [
        ("g1234", None, None),
        ("g1234 g5678 g4271", 3, None),
        ("g1234 g4271 h1234", 1, None),
        ("g4271 h1234", 0, None),
        ("g4271 h1234 h5678", 0, None),
        ("g4271 h-", None, None),
        ("g- h1234", None, None),
    ],
)
def test_the_attempts_left_to_draw(script, host, guest):
    position = position_of(under_way(script, turns="classic"))
    assert [*map(position.attempts_to_draw, SIDES)] == [host, guest]


def test_junk_at_the_start_of_a_long_file_is_not_called_too_large():
    assert damage(b"?" + b" " * 70_000) == (1, "not_json")


def test_a_board_keeps_its_rules_and_its_round_and_lists_what_fits():
    board = Board(Rules(3), round=2).after("123", 0, 3)
    assert board == Board(Rules(3), (Attempt("123", 0, 3),), 2)
    assert (board.candidates, Board().round) == (("231", "312"), 1)
    assert Board(Rules(3)).candidates[::719] == ("012", "987")


@pytest.mark.parametrize(("leading_zero", "firsts"), [(True, 10), (False, 9)])
def test_a_drawn_number_is_legal_and_only_a_seed_repeats_it(leading_zero, firsts):
    rules = Rules(leading_zero=leading_zero)
    seeded, again = ([rules.draw(random.Random(seed)) for seed in range(99)] for _ in range(2))
    assert seeded == again and all(map(rules.allows, [*seeded, rules.draw()]))
    assert len({number[0] for number in seeded}) == firsts


def test_the_words_of_a_key_and_the_number_of_a_code():
    key = judge(fair().data).players["host"].key
    assert wordlist.key_words(key) == "granja yate joya flecha gafas palma"
    assert wordlist.channel("7-toro-azul-luna") == "7"
    assert (wordlist.new_code().count("-"), len(crypto.random_hex())) == (3, 64)


def test_a_signature_can_be_checked_before_its_entry_is_added():
    referee, (offer, accept, commit) = Referee(), map(parsed, under_way().lines[:3])
    assert not referee.is_well_signed(commit)
    referee.add(offer)
    referee.add(accept)
    forged = msgspec.structs.replace(commit, sig=offer.sig)
    assert [*map(referee.is_well_signed, (commit, forged, offer))] == [True, False, False]
    with pytest.raises(entries.Damage, match="bad_signature"):
        referee.add(forged)


@pytest.mark.parametrize(("side", "left"), [("host", 4), ("guest", 2)])
def test_a_head_start_counts_in_the_attempts_left_to_draw(side, left):
    forge = under_way("g1234 g5678 g4271", turns="classic", offer=house(head_start=[side, 1]))
    assert position_of(forge).attempts_to_draw("host") == left


@pytest.mark.parametrize(
    ("side", "script"), [("host", "g4271 h1234 h9305"), ("guest", "g1234 h9305 g4271")]
)
def test_a_head_start_counts_for_either_side(side, script):
    forge = Forge(offer=house(head_start=[side, 1])).whole_round(script)
    assert judge(forge.data).rounds[0].winner == "draw"


def test_an_offer_alone_is_no_stray():
    referee = Referee()
    referee.add(parsed(Forge().lines[0]))
    assert referee.strays == 0
