import json
import random
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import torosnet
from tests.support.forge import OTHER, Forge
from tests.support.matches import edited, judge, random_match, troubled_match
from tests.support.needs import needs_node
from tests.support.peers import ROOT
from tests.support.vectors import FOLDER, GUEST_WINS, fair, under_way
from torosnet.core import entries, record
from torosnet.core.referee import Referee

chances = st.integers(0, 2**32).map(random.Random)


def fed(lines):
    referee = Referee()
    for line in lines:
        referee.add(entries.parse(json.loads(line)))
    return referee


@given(chances)
def test_fair_play_is_verified_and_written_back_unchanged(chance):
    forge = random_match(chance)
    verdict = judge(forge.data)
    assert (verdict.verdict, verdict.winner, verdict.findings) == ("verified", forge.winner, ())
    assert record.write(fed(forge.lines)) == forge.data


@given(chances)
def test_no_prefix_of_fair_play_blames_anyone_or_names_the_wrong_winner(chance):
    forge, referee = random_match(chance), Referee()
    for line in forge.lines[:-1]:
        referee.add(entries.parse(json.loads(line)))
        verdict = referee.verdict()
        assert verdict.verdict == "unfinished"
        assert verdict.winner in (None, forge.winner)
        assert len(verdict.owes) == 1


@given(st.integers(0, 2**32), st.integers(0, 10))
def test_any_single_lie_is_pinned_on_the_liar(seed, number):
    number %= len(random_match(random.Random(seed)).answers)
    forge = random_match(random.Random(seed), lies={number})
    liar, round, attempt = forge.answers[number]
    verdict = judge(forge.data)
    assert (verdict.verdict, verdict.cheater, verdict.winner) == ("cheated", liar, OTHER[liar])
    assert [(f.kind, f.round, f.attempt) for f in verdict.findings] == [
        ("false_answer", round, attempt)
    ]


@settings(max_examples=250)
@given(chances)
@pytest.mark.slow
def test_no_edit_of_a_fair_record_blames_anyone(chance):
    data = random_match(chance).data
    changed = edited(chance, data)
    verdict = judge(changed)
    assert verdict.cheater is None
    assert (verdict.verdict == "verified") == (b"".join(changed.split()) == b"".join(data.split()))


@pytest.mark.parametrize(
    "forge",
    [
        Forge(digits=3).whole_round("g- h-", host="427", guest="930"),
        Forge().close("host", "resign", opens=False).close("guest", opens=False),
    ],
    ids=["played out", "resigned"],
)
@pytest.mark.slow
def test_a_record_cut_at_any_byte_is_verified_only_when_whole(forge):
    verdicts = [judge(forge.data[:length]).verdict for length in range(len(forge.data) + 1)]
    assert set(verdicts[:-2]) == {"invalid", "unfinished"}
    assert verdicts[-2:] == ["verified", "verified"]


@given(chances)
@pytest.mark.slow
def test_judging_as_entries_arrive_agrees_with_judging_the_file_that_is_written(chance):
    live = Referee()
    for line in troubled_match(chance).splitlines():
        try:
            live.add(entries.parse(json.loads(line)))
        except (entries.Damage, ValueError):
            break
        live.verdict()
    if live.nodes:
        ours, theirs = live.verdict(), judge(record.write(live))
        assert (ours.verdict, ours.winner, ours.cheater, ours.owes) == (
            theirs.verdict,
            theirs.winner,
            theirs.cheater,
            theirs.owes,
        )


def test_closes_are_written_in_one_order_whichever_came_first():
    forge = under_way().close("guest", "resign").close("host")
    assert record.write(fed(forge.lines)) == b"".join([*forge.lines[:-2], *forge.lines[:-3:-1]])


def test_files_of_one_match_are_merged(tmp_path):
    forge = under_way().close("host", "resign").close("guest")
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    ours.write_bytes(b"".join(forge.lines[:-1]))
    theirs.write_bytes(b"".join([*forge.lines[:-2], forge.lines[-1]]))
    assert torosnet.verify(ours).verdict == torosnet.verify(theirs).verdict == "unfinished"
    assert torosnet.verify(ours, theirs).verdict == "verified"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda lines: lines[:4] + lines[5:], "out_of_place"),
        (lambda lines: [*lines[:4], lines[4][:-5] + b'ff"}\n'], "bad_signature"),
    ],
)
def test_a_good_copy_does_not_hide_the_damage_in_another(tmp_path, change, cause):
    good, bad = tmp_path / "good", tmp_path / "bad"
    good.write_bytes(fair().data)
    bad.write_bytes(b"".join(change(fair().lines)))
    (found,) = torosnet.verify(good, bad).findings
    assert (found.cause, found.file, found.line) == (cause, str(bad), 5)


def test_an_invalid_record_shows_what_its_authentic_part_holds():
    verdict = judge(b"".join(fair().lines[:8]) + b"?")
    assert [player.name for player in verdict.players.values()] == ["ana", "eva"]
    assert [attempt.answer for attempt in verdict.rounds[0].guest.attempts] == ["1T2V"]


def test_one_key_on_both_sides_is_said():
    assert [f.kind for f in judge(fair(keys={"host": "a", "guest": "a"}).data).findings] == [
        "same_key"
    ]


def test_a_liar_cannot_bury_its_false_reveal_under_a_true_one():
    forge = under_way(GUEST_WINS).reveal("guest")
    forge.fork().reveal("host")
    assert judge(forge.reveal("host", secret="4217").data).cheater == "host"


@needs_node
@pytest.mark.slow
def test_the_second_implementation_agrees_on_the_vectors_and_on_random_matches(tmp_path):
    for seed in range(400):
        (tmp_path / f"{seed}.jsonl").write_bytes(troubled_match(random.Random(seed)))
    files = [*sorted(FOLDER.glob("*.jsonl")), *sorted(tmp_path.glob("*.jsonl"))]
    node = ["node", ROOT / "examples" / "verify.mjs"]
    # Windows limits the length of a command.
    calls = ([*node, *files[start : start + 150]] for start in range(0, len(files), 150))
    runs = (subprocess.run(call, capture_output=True, timeout=120) for call in calls)
    printed = [line for run in runs for line in run.stdout.splitlines()]
    examples = {}
    for file, theirs in zip(files, map(json.loads, printed), strict=True):
        ours = torosnet.verify(file)
        for field in ("verdict", "winner", "cheater", "owes"):
            assert theirs[field] == getattr(ours, field), (file, field)
        assert theirs["conflicts"] == [f.side for f in ours.findings if f.kind == "conflict"], file
        assert theirs["line"] == next((f.line for f in ours.findings if f.line), None), file
        if ours.cheater:
            assert theirs["proof"]["kind"] == ours.findings[0].kind, file
        examples[ours.exit_code] = file
    assert sorted(examples) == [0, 1, 3, 4]
    for status, file in examples.items():
        assert subprocess.run([*node, file], capture_output=True, timeout=60).returncode == status
