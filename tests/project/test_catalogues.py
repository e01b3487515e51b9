import io
import re

import click
import pytest
from babel.messages import mofile

from scripts import catalogues
from torosnet.cli.group import torosnet
from torosnet.ui.present import i18n


def slots(text):
    return set(re.findall(r"\{(\w+)", text))


@pytest.mark.parametrize("domain", catalogues.OWNERS)
def test_every_sentence_is_translated_with_its_slots(domain):
    spanish = [message for message in catalogues.read(domain) if message.id]
    assert {message.id for message in spanish} == set(catalogues.sentences(domain)), (
        "run scripts/catalogues.py"
    )
    for message in spanish:
        assert catalogues.is_translated(message), message.id
        english, ours = (
            text[-1] if message.pluralizable else text for text in (message.id, message.string)
        )
        assert slots(english) == slots(ours), english


@pytest.mark.parametrize("domain", [*catalogues.OWNERS, "click"])
def test_the_compiled_catalogue_is_fresh(domain):
    def sentences(binary):
        # The header names Babel's version.
        return {
            each.id if isinstance(each.id, str) else tuple(each.id): each.string
            for each in mofile.read_mo(io.BytesIO(binary))
            if each.id
        }

    shipped = (catalogues.FOLDER / f"{domain}.mo").read_bytes()
    assert sentences(shipped) == sentences(catalogues.compiled(catalogues.read(domain))) != {}


def test_every_command_and_option_has_help():
    for command in torosnet.commands.values():
        assert command.help
        assert all(
            each.help or each.hidden for each in command.params if isinstance(each, click.Option)
        ), command


def test_plurals_are_real():
    i18n.use("es")
    assert [i18n.ngettext("{count} round", "{count} rounds", n) for n in (1, 2)] == [
        "1 ronda",
        "2 rondas",
    ]


def test_the_language_comes_from_the_flag_then_memory_then_the_locale(peers, tmp_path):
    spanish = {"LANGUAGE": "", "LC_ALL": "es_AR.UTF-8"}
    assert peers.run("ana", env=spanish).stdout.startswith("Uso: torosnet [OPCIONES]")
    (tmp_path / "ana").mkdir()
    (tmp_path / "ana" / "language.txt").write_text("en\n")
    assert "1234  1T2V  the 2 is in its place" in peers.run("ana", "rules", env=spanish).stdout
    assert "No existe la opción" in peers.run("ana", "rules", "--lang=es", "--nada").stderr


def test_the_version_and_the_shell_completion(peers):
    assert re.fullmatch(r"torosnet \d+\.\d+\.\d+\n", peers.run("ana", "--version").stdout)
    typing = {
        "_TOROSNET_COMPLETE": "bash_complete",
        "COMP_WORDS": "torosnet host --no-l",
        "COMP_CWORD": "2",
    }
    assert peers.run("ana", env=typing).stdout == "plain,--no-leading-zero\n"


@pytest.mark.parametrize("domain", catalogues.OWNERS)
def test_the_spanish_avoids_word_for_word_translations(domain):
    calques = re.compile(r"otro lado|otro extremo|compromet|compromiso|\bla sal\b|\bhash\b")
    spanish = [str(message.string) for message in catalogues.read(domain) if message.id]
    assert spanish and list(filter(calques.search, spanish)) == []


def test_spanish_joins_names_as_it_is_spoken():
    with i18n.speaking("es"):
        said = [i18n._("{one} and {other} drew.", one="Eva", other=n) for n in ("Íñigo", "Iago")]
    assert said == ["Eva e Íñigo han empatado.", "Eva y Iago han empatado."]
