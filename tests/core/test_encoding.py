import json
import tracemalloc
from contextlib import suppress
from functools import cache
from itertools import repeat

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

import torosnet
from tests.support.forge import Forge
from tests.support.inputs import json_values, mutated, mutated_bytes
from tests.support.matches import judge
from tests.support.vectors import fair
from torosnet.core import canonical, crypto, entries, record, wordlist
from torosnet.core.referee import Referee

FAIR = fair(names={"host": "Íñigo 🐂", "guest": "eva"}).data.decode()
VALUES = [json.loads(line) for line in FAIR.splitlines()]
INDENTED = "\n".join(json.dumps(value, indent="\t", ensure_ascii=False) for value in VALUES)


@given(json_values)
def test_what_we_allow_is_encoded_as_rfc_8785_says(value):
    if canonical.is_allowed(value):
        assert canonical.encode(value) == rfc8785.dumps(value)
        assert canonical.decode(rfc8785.dumps(value)) == value


@pytest.mark.parametrize(
    "data",
    [
        *(b'{"b":1,"a":2}', b'{"a":1,"a":1}', b'{"a": 1}', b"1.5", b"-0", b"9007199254740992"),
        *(b'"\\u0041"', b'"\\ud800"', '{"ñ":1}'.encode(), b"\xff", b"", b"[" * 17 + b"]" * 17),
    ],
)
def test_the_wire_forgives_nothing(data):
    with pytest.raises(ValueError, match="JSON"):
        canonical.decode(data)


@pytest.mark.parametrize(("data", "place"), [(b'{"a": 1}', 5), (b'{"b":1,"a":2}', 2), (b"[1] ", 3)])
def test_the_first_byte_that_is_not_canonical_is_named(data, place):
    with pytest.raises(ValueError, match=f"at byte {place}:"):
        canonical.decode(data)


def test_the_wire_allows_what_is_just_within_its_limits():
    assert canonical.decode(b"[-9007199254740991]") == [-(2**53) + 1]
    assert canonical.decode(b"[" * 16 + b"]" * 16)


def test_an_entry_of_exactly_the_largest_size_is_sound():
    def padded(size):
        return Forge(offer={"ext": {"pad": "x" * size}}).lines[0]

    room = entries.MAX_ENTRY_BYTES - len(padded(0).strip())
    assert [judge(padded(room + n)).verdict for n in (0, 1)] == ["unfinished", "invalid"]


def test_ext_nests_eight_deep_and_holds_no_float():
    def offer(ext):
        return judge(Forge(offer={"ext": {"a": json.loads(ext)}}).data).verdict

    assert [offer(e) for e in ("[" * 7 + "]" * 7, "[" * 8 + "]" * 8, "1.5")] == [
        "unfinished",
        "invalid",
        "invalid",
    ]


def test_an_offer_must_spell_out_every_rule():
    assert judge(Forge(offer={"rules": {"digits": 4}}).data).findings[0].cause == "malformed"


def test_every_point_of_small_order_is_a_weak_key():
    p = 2**255 - 19
    d = -121665 * pow(121666, -1, p) % p

    def doubled(y):
        xx = (y * y - 1) * pow(d * y * y + 1, -1, p)
        return (y * y + xx) * pow(2 + xx - y * y, -1, p) % p

    # The eight points have five y coordinates between them; three doublings reach the identity.
    assert len(crypto._SMALL_ORDER) == 5
    assert {doubled(doubled(doubled(y))) for y in crypto._SMALL_ORDER} == {1}
    for y in (*crypto._SMALL_ORDER, p, p + 1, p + 3):
        for sign in (0, 2**255):
            with pytest.raises(ValueError, match="weak"):
                crypto.PublicKey((y + sign).to_bytes(32, "little").hex())


def test_a_signature_holds_only_in_its_own_domain():
    key = crypto.SigningKey()
    public, signature = crypto.PublicKey(key.public), key.sign("client", b"x")
    assert public.signed("client", b"x", signature)
    assert not public.signed("server", b"x", signature)


def test_codes_are_read_as_people_say_them():
    assert len(set(wordlist.WORDS)) == 256
    assert wordlist.read_code(code := wordlist.new_code()) == code
    assert wordlist.read_code(" ７ Toro–AZÚL  luna.\n") == "7-toro-azul-luna"


@pytest.mark.parametrize(
    "data",
    [
        FAIR.replace("\n", "\r\n").encode(),
        FAIR.replace("\n", "\r").encode(),
        FAIR.replace("\n", "").encode(),
        ("\n\n" + FAIR.replace("\n", " \n\n")).encode("utf-8-sig"),
        *(FAIR.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
        INDENTED.encode(),
        json.dumps(VALUES).encode(),
        json.dumps([dict(reversed(value.items())) for value in VALUES], indent=4).encode("utf-16"),
    ],
    ids=range(11),
)
def test_a_record_is_read_as_people_pass_it_on(tmp_path, data):
    (path := tmp_path / "acta (1).txt").write_bytes(data)
    assert torosnet.verify(path) == judge(FAIR.encode())


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (INDENTED.replace('"1234"', '"1235"', 1), 53, "bad_signature"),
        (json.dumps(VALUES)[:-1], 1, "not_json"),
        (json.dumps(VALUES) + "\n[]", 2, "not_json"),
        ("[]", 1, "empty"),
        ("\n\n" + "[" * 100_000, 3, "not_json"),
        ("9" * 5000, 1, "not_json"),
        (FAIR.replace("eva", "\\ud800"), 2, "malformed"),
        (FAIR.replace('"team":[]', '"team":[' + " " * 70_000 + "]"), 1, "too_large"),
        ("".join(FAIR.splitlines(True)[1:]), 1, "out_of_place"),
        ("".join(FAIR.splitlines(True)[::2]), 2, "out_of_place"),
    ],
    ids=range(10),
)
def test_damage_is_named_with_its_line(text, line, cause):
    (found,) = judge(text.encode()).findings
    assert (found.line, found.cause) == (line, cause)


@pytest.mark.parametrize("size", [1, 1000, 70_000])
def test_the_size_of_the_chunks_does_not_matter(size):
    text = INDENTED.replace("\n}\n", "\n}" + "\n" * 9000) + "?"
    referee = Referee()
    (found,) = record.read_into(referee, (text[at : at + size] for at in range(0, len(text), size)))
    assert (len(referee), found.line) == (len(VALUES), text.count("\n") + 1)


@pytest.mark.parametrize("junk", ["x", '"', '{"a":"', "1,"])
def test_endless_junk_is_refused_after_one_window(junk):
    chunks = iter([junk, *["x" * 100_000] * 1000])
    assert record.read_into(Referee(), chunks)
    assert len(list(chunks)) >= 998


def test_endless_white_space_is_refused_in_flat_memory(monkeypatch):
    monkeypatch.setattr(record, "MAX_RECORD_BYTES", 20_000_000)
    tracemalloc.start()
    (found,) = record.read_into(Referee(), repeat(" " * 100_000, 1000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.cause, peak < 1_000_000) == ("too_large", True)


def test_too_many_entries_are_refused(monkeypatch):
    monkeypatch.setattr(record, "MAX_ENTRIES", 10)
    (found,) = judge(FAIR.encode()).findings
    assert (found.cause, found.line) == ("too_large", 11)


@given(st.sampled_from(VALUES).flatmap(mutated) | json_values)
def test_parsing_an_entry_raises_only_damage(value):
    with suppress(entries.Damage):
        assert json.loads(entries.parse(value).line) == value


@given(mutated_bytes(FAIR.encode()) | st.binary())
def test_any_bytes_get_a_verdict_that_blames_nobody(data):
    assert judge(data).cheater is None


@pytest.mark.parametrize("line", [3, 600, 1026, 1027, 1202])
@pytest.mark.slow
def test_in_a_long_record_checked_on_several_cores_the_first_damage_is_the_one_named(
    tmp_path, line
):
    lines = long_record()[:]
    lines[line - 1] = lines[line - 1].replace(b'"round":', b'"round":9')
    (path := tmp_path / "long").write_bytes(b"".join(lines) + b"junk")
    (found,) = torosnet.verify(path).findings
    assert (found.line, found.cause) == (line, "bad_signature")


@cache
def long_record():
    forge = Forge(rounds=200)
    for number in range(200):
        forge.whole_round("h- g-" if number % 2 else "g- h-")
    return forge.lines
