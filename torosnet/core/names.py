"""The one rule for names: which are allowed, which are one name, and which only look alike.

Two names are the `same` if they differ only in case, accents, spacing or characters that cannot
be seen. They then mean one player. Names that are `alike` are different players whom a reader
could take for each other, such as "Pablo" and "PabIo".
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count, takewhile

from torosnet.core import wordlist
from torosnet.core.entries import MAX_NAME
from torosnet.errors import N_, InputError

# What is shown in place of a name that cannot be seen.
UNSEEN = "\ufffd"

# How many first letters a shortened name keeps, when it is its end that tells it from another.
_LETTERS_KEPT = 5
# Controls, format characters and surrogates.
_INVISIBLE_CATEGORIES = ("Cc", "Cf", "Cs")
# The other characters that draw nothing: Unicode's remaining default ignorables, such as the
# variation selectors and the Hangul fillers.
_IGNORABLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2065\u3164\ufe00-\ufe0f\uffa0\ufff0-\ufff8"
    "\U000e0000-\U000e0fff]"
)
# Symbols that are drawn as a space: the empty Braille cell, the mark that stands for a missing
# object, the Khitan filler and the null notehead.
_BLANK = re.compile("[\u2800\ufffc\U00016fe4\U0001d159]")
# Invisible characters that change an emoji: the tags of the flags of England, Scotland and
# Wales, and a joiner that follows a symbol and comes before another.
_FLAG_TAGS = "|".join(
    "".join(chr(0xE0000 + ord(letter)) for letter in f"gb{nation}\x7f")
    for nation in ("eng", "sct", "wls")
)
_EMOJI = "[\u2190-\u2bff\U0001f000-\U0001faff]"
_EMOJI_PART = re.compile(
    f"((?<=\U0001f3f4)(?:{_FLAG_TAGS})|(?:(?<={_EMOJI})|(?<={_EMOJI}\ufe0f))\u200d(?={_EMOJI}))"
)
# In these scripts a combining mark is only an accent, so it is ignored when names are compared. In
# others, such as Devanagari or kana, a mark makes a different letter.
_ACCENTED_SCRIPTS = ("LATIN", "GREEK")
# In these scripts, names that differ only by a mark are easily taken for each other, so they count
# as alike even where they are not the same.
_LIGHTLY_MARKED_SCRIPTS = (*_ACCENTED_SCRIPTS, "CYRILLIC", "HEBREW", "ARABIC")
# All of Unicode's look-alikes within ASCII, so that most names never load the whole table.
_ASCII_LOOK_ALIKES = {"0": "O", "1": "l", "I": "l", "|": "l", "m": "rn", "`": "'", '"': "''"}
_SLIGHT_PUNCTUATION = re.compile("[-_.,'·]")


def tidy_text(typed: str) -> str:
    """Without outer spaces, or the lone surrogates that no message can carry."""
    return typed.strip().encode(errors="replace").decode()


def read_name(typed: str) -> str:
    """Tidy a name that someone has typed, or raise `InputError` if it is not allowed.

    Names that come from a peer or from a record are not held to this check.
    """
    name = tidy_text(typed)
    if not 1 <= len(name) <= MAX_NAME:
        raise InputError("bad_name", N_("Choose a name of 1 to {most} characters."), most=MAX_NAME)
    if not can_be_seen(name):
        said = N_("That name cannot be seen. Choose one with a letter, a digit or an emoji.")
        raise InputError("bad_name", said)
    return name


def can_be_seen(name: str) -> bool:
    """Whether it holds more than spaces, invisible characters, and marks with nothing to sit on."""
    return any(unicodedata.category(each)[0] not in "MZ" for each in _visible_part(name))


def shown(name: str) -> str:
    return name if can_be_seen(name) else UNSEEN


def shortened(name: str, most: int = MAX_NAME) -> str:
    """The name, cut to at most `most` characters.

    The cut is in the middle, because bots' names may differ only at the start or, when they are
    paths, only at the end.
    """
    kept = most // 3
    return name if len(name) <= most else f"{name[: most - kept - 1]}…{name[-kept:]}"


def shortened_apart(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name, cut to at most `most` characters in such a way that all of them still differ."""
    short = _shortened_apart(list(dict.fromkeys(names)), most)
    uses = Counter(short.values())
    return {
        name: cut if uses[cut] == 1 else f"{name[: most - 5]}…#{number}"
        for number, (name, cut) in enumerate(short.items(), 1)
    }


def _shortened_apart(names: list[str], most: int) -> dict[str, str]:
    """Names that begin alike keep a few first letters, and then the part in which they differ."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name in names:
        groups[name if len(name) <= most else f"{name[: most - 1].rstrip()}…"].append(name)
    short = {name: cut for cut, group in groups.items() for name in group}
    for group in (each for each in groups.values() if len(each) > 1 and most > 2 * _LETTERS_KEPT):
        common = len([*takewhile(lambda each: len(set(each)) == 1, zip(*group, strict=False))])
        word = group[0].rfind(" ", 0, common) + 1
        start = word if common - word <= _LETTERS_KEPT < word else common - 2
        ends = _shortened_apart([name[start:] for name in group], most - _LETTERS_KEPT - 1)
        short |= {name: f"{name[:_LETTERS_KEPT]}…{ends[name[start:]]}" for name in group}
    return short


@lru_cache(maxsize=4096)
def identity(name: str) -> str:
    """What all the spellings of one name have in common."""
    # The pieces at odd indexes are the invisible parts of emoji. They are kept, and invisible
    # characters are removed from the other pieces.
    pieces = _EMOJI_PART.split(name)
    pieces[::2] = map(_visible_part, pieces[::2])
    folded = unicodedata.normalize("NFKD", "".join(pieces)).casefold()
    return " ".join(_without_marks(folded, _ACCENTED_SCRIPTS).split())


def same(one: str, other: str) -> bool:
    return identity(one) == identity(other)


@lru_cache(maxsize=1024)
def alike(one: str, other: str) -> bool:
    """Whether a reader could take one for the other. Names that are the same are alike too."""
    return not _looks(one).isdisjoint(_looks(other))


def unused(name: str, taken: Iterable[str], pattern: str = "{} {}") -> str:
    """The name, with a number after it if it looks like one that is taken: "Ana", "Ana 2"."""
    looks = {look for each in taken for look in _looks(each)}
    return next(each for each in _numbered(name, pattern) if looks.isdisjoint(_looks(each)))


def told_apart(names: Mapping[str, str]) -> dict[str, str]:
    """Given each player's name by public key, return the name to show for each.

    A name that looks like another, or that cannot be seen, is followed by the first two words of
    its key's fingerprint.
    """
    uses = Counter(look for name in names.values() for look in _looks(name))

    def called(key: str, name: str) -> str:
        if can_be_seen(name) and all(uses[look] == 1 for look in _looks(name)):
            return name
        return f"{shown(name)} ({' '.join(wordlist.key_words(key).split()[:2])})"

    return {key: called(key, name) for key, name in names.items()}


def _numbered(name: str, pattern: str) -> Iterator[str]:
    yield name
    for number in count(2):
        room = max(MAX_NAME, len(name)) - len(pattern.format("", number))
        yield pattern.format(shortened(name, room), number)


def _visible_part(text: str) -> str:
    spaced = re.sub(r"\s", " ", _BLANK.sub(" ", _IGNORABLE.sub("", text)))
    if spaced.isprintable():
        return spaced
    return "".join(c for c in spaced if unicodedata.category(c) not in _INVISIBLE_CATEGORIES)


def _without_marks(text: str, scripts: tuple[str, ...]) -> str:
    """Decomposed, and without the marks that sit on the letters of these scripts."""
    if text.isascii():
        return text
    kept, drops_marks = [], False
    for each in unicodedata.normalize("NFKD", text):
        is_mark = unicodedata.category(each).startswith("M")
        if not is_mark:
            drops_marks = unicodedata.name(each, "").startswith(scripts)
        if not (is_mark and drops_marks):
            kept.append(each)
    return "".join(kept)


@lru_cache(maxsize=4096)
def _looks(name: str) -> frozenset[str]:
    """The simplified forms of a name. Two names are alike if they have a form in common.

    There is one for the name in small letters and one for the name as it is written, because a
    capital I looks like an l, and a small i does not.
    """
    if not can_be_seen(name):
        return frozenset([UNSEEN])
    # Zero-width joiners are ignored, because one makes a visible difference only if the reader's
    # font has the combined emoji.
    return frozenset(_look(each.replace("\u200d", "")) for each in (identity(name), name))


def _look(spelling: str) -> str:
    plain = identity(_skeleton(identity(_skeleton(spelling))))
    return " ".join(_SLIGHT_PUNCTUATION.sub(" ", plain).split()) or plain


def _skeleton(text: str) -> str:
    """Replace each character by its prototype, as in Unicode's standard UTS #39.

    A prototype is the one character that stands for a whole group of look-alikes.
    """
    replaced = "".join(map(_prototype, _without_marks(text, _LIGHTLY_MARKED_SCRIPTS)))
    return _without_marks(replaced, _LIGHTLY_MARKED_SCRIPTS)


@lru_cache(maxsize=4096)
def _prototype(character: str) -> str:
    if character.isascii():
        return _ASCII_LOOK_ALIKES.get(character, character)
    from confusable_homoglyphs.confusables import confusables_data as table  # Slow to load.

    # The table lists each pair both ways, and puts direction marks around right-to-left text.
    # A prototype lists all of its look-alikes, and each of those lists only the prototype.
    listed = character if character in table else f"\u200e{character}\u200e"
    if len(table.get(listed, ())) != 1:
        return character
    other: str = table[listed][0]["c"]
    return min(listed, other, key=lambda each: (-len(table[each]), each)).strip("\u200e")
