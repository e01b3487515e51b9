"""All that a receipt says. The page and its script take their sentences from the same tables."""

from collections.abc import Mapping
from typing import Any

from torosnet.errors import N_
from torosnet.ui.present import i18n, ties, verdicts

WORDS = {
    "title": N_("Receipt: {host} against {guest}"),
    "run": N_("Receipt: a run of {guest}"),
    "time_not_checked": N_("The times cannot be checked."),
    "total": N_("Attempts"),
    "heats": N_("Heats"),
    "time": N_("Time"),
    "the_run": N_("The run"),
    "own_head_start": N_("a head start of {count}"),
    "untitled": N_("Receipt"),
    "party": N_("The party of {name}"),
    "not_checked": N_(
        "Not checked here. This is only what the page says, and it could have been edited. "
        "To check it, open it in a browser that runs scripts. An iPhone runs none in a saved file: "
        "send it to a computer, or open a proof from the game and choose this file at its foot."
    ),
    "checking": N_("Checking every signature on this device…"),
    "checked": N_("Checked on this device, with no network: every signature and every answer."),
    "partly_checked": N_(
        "Checked on this device, with no network: every signature, but not every answer. "
        "Answers whose secret was never revealed, and which could be false: {count}."
    ),
    "damaged": N_("This receipt is damaged or has been edited. Part of it fails the check."),
    "edited": N_("The text of this page differs from its records. This is what the records say."),
    "page_said": N_("The page itself shows: “{line}”"),
    "word_not_checked": N_("Walkovers and byes cannot be checked."),
    "no_table": N_(
        "Part of this party is missing, damaged or edited, so it has no table and no champion."
    ),
    "strays": N_("Records here that are not among the party's results: {count}."),
    "unanswered": N_("not answered"),
    "checked_file": N_("This is the file {file}."),
    "unreadable": N_("That file could not be read, or is too large. Choose another."),
    "other_kind_of_file": verdicts.OTHER_KIND_OF_FILE,
    "pick": N_("Check another receipt or record"),
    "why_pick": N_(
        "A page from a stranger could lie about its own check. If you doubt it, open a receipt "
        "of your own, and choose that page here."
    ),
    "limits": N_(
        "What a record proves: which key signed each move, and whether each answer fits the "
        "secret that was committed to before the first guess."
    ),
    "not_proved": N_("It cannot prove that a player had no help, or who holds a key."),
    "where_key": N_(
        "“My key” is in a match's menu, and under a party's table on a phone. "
        "On a computer, torosnet whoami shows it too."
    ),
    "match": N_("Match {match}: {rules}"),
    "when": N_("Played on {date}, by the players' own clocks."),
    "host": N_("{name} (host)"),
    "guest": N_("{name} (guest)"),
    "round": N_("Round {round}"),
    "round_won": N_("Round {round}: {name} won."),
    "round_drawn": N_("Round {round}: a draw."),
    "attempts": N_("{name} guesses the secret of {other}, which was {secret}"),
    "attempts_unrevealed": N_("{name} guesses the secret of {other}, which was never revealed"),
    "guess": N_("guess"),
    "answer": N_("answer"),
    "true": N_("true"),
    "lie": N_("a lie"),
    "gave_up": N_("{name} gives up this round."),
    "legend": N_("T is a right digit in the right place. V is a right digit in another place."),
    "name": N_("Name"),
    "points": N_("Points"),
    "results": N_("W-D-L"),
    "cheated": N_("cheated"),
    "organiser": N_("Its log is signed by the key: {words}"),
    "names_are_labels": N_(
        "These keys are unknown here, and anyone can use a name. Each match below says how to "
        "check whose they are."
    ),
    "awarded": N_(
        "* Includes walkovers or byes. Those are the organiser's word, and are not proved."
    ),
    "unfinished_party": N_("The party had not ended."),
    "damaged_log": N_("The party's log is damaged at line {line}, and the rest of it is left out."),
    "missing": N_("The record of {host} against {guest} is missing or damaged, so it is left out."),
    "digits": N_("{count} digits"),
    "alternate": N_("alternate turns"),
    "classic": N_("classic turns"),
    "no_leading_zero": N_("no leading zero"),
    "symbols": N_("from 0 to {last}"),
    "repeats": N_("repeats allowed"),
    "colours": N_("colours"),
    "hints": N_("hints allowed"),
    "head_start_host": N_("the host has a head start of {count}"),
    "head_start_guest": N_("the guest has a head start of {count}"),
    "head_starts": N_("matches with a head start: {count}"),
}


# A browser knows nobody's key, so it never says these.
_OF_KNOWN_KEYS = ("one_unknown", "same_key", "changed_key")


def for_the_script() -> dict[str, object]:
    """Each sentence in each of the `LANGUAGES`. A plural is a pair: for one, and for more."""
    catalogues = [i18n.catalogue(language) for language in i18n.LANGUAGES]
    tables: dict[str, Mapping[Any, str]] = {
        "headlines": verdicts.HEADLINES,
        "keys": verdicts.KEYS,
        "findings": verdicts.FINDINGS,
        "leavings": verdicts.LEAVINGS,
        "remarks": verdicts.REMARKS,
        "figures": ties.FIGURES,
        "meanings": ties.MEANINGS,
        "causes": verdicts.CAUSES,
        "debts": verdicts.DEBTS,
        "words": WORDS,
    }
    plurals = {
        "rounds": ("{count} round", "{count} rounds"),
        "max_attempts": ("{count} attempt at most", "{count} attempts at most"),
    }
    return {
        **{
            name: {
                key: [each.gettext(said) for each in catalogues]
                for key, said in table.items()
                if key not in _OF_KNOWN_KEYS
            }
            for name, table in tables.items()
        },
        "plurals": {
            key: [[each.ngettext(*forms, count) for count in (1, 2)] for each in catalogues]
            for key, forms in plurals.items()
        },
    }
