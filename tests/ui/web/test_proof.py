"""The proof at the end of a match and of a party, on a phone."""

import io
import re

import pytest

import torosnet
from tests.support import vectors
from tests.support.parties import party_on_a_terminal
from tests.ui.web.phone import address
from tests.ui.web.test_party import TELEVISION, come_in
from torosnet.ui.receipt import page


def url_in(code):
    image = pytest.importorskip("PIL.Image").open(io.BytesIO(code.screenshot()))
    return pytest.importorskip("zxingcpp").read_barcode(image).text


def test_a_phone_checks_its_own_match_and_keeps_it(peers, scan, tmp_path):
    ana = peers.host("--web", "--secret", "9305")
    phone = scan(address(ana))
    eva = peers.start("eva", "join", ana.address, "--secret", "4271")
    eva.send("give_up")
    phone.enter("4271")
    phone.sees("This device has checked the signatures itself, and agrees.")
    assert ana.finish() == 0
    assert any("saw_end_of" in said for said in phone.said)

    # The computer has gone, and the phone still has its copies.
    phone.tap("Review")
    phone.sees("A 1 in 5,040 shot", "#review")
    phone.tap("Go back")
    phone.tap("Show the proof")
    for label, suffix in (("Save as a page", ".html"), ("Save as text", ".txt")):
        with phone.page.expect_download() as saving:
            phone.page.get_by_text(label).tap()
        saving.value.save_as(kept := tmp_path / saving.value.suggested_filename)
        assert re.fullmatch(r"Receipt-ana-against-eva-\d{4}-\d\d-\d\d-\d{4}", kept.stem)
        assert (kept.suffix, torosnet.verify(kept).winner) == (suffix, "host")

    # An iPhone can check a saved file only in this way.
    phone.tap("Read it and check it here")
    receipt = phone.page.frame_locator("#receipt iframe")
    receipt.locator("input[type=file]").set_input_files(kept)
    receipt.get_by_text(kept.name).wait_for()
    receipt.locator("html[data-verdict=verified]").wait_for()


def test_a_third_person_checks_the_evening(scan):
    bots = ("--add-bot", "easy", "--add-bot", "hard")
    with party_on_a_terminal("--players", "3", *bots) as (_, url, tv_url):
        check_the_evening(scan, url, tv_url)


def check_the_evening(scan, url, tv_url):
    television, lucia = scan(tv_url, **TELEVISION), scan(url)
    come_in(lucia, "Lucía")
    for _ in range(2):
        lucia.enter("4271", "secret")
        lucia.sees("Your turn")
        lucia.choose("resign")
        # It is left open, and must give way to whatever comes next.
        lucia.tap("Show the proof")
    television.sees("Scan this to check the evening.", "#party")
    lucia.page.locator("#podium .step").first.wait_for()
    # It has asked for its own two matches, and not for the evening.
    assert len({each for each in lucia.said if "download" in each and "ending" not in each}) == 2
    lucia.tap("Show the proof")
    lucia.sees("The party of", "#proof")
    shown = url_in(lucia.page.locator("#proof-code"))
    assert shown == url_in(television.page.locator("#code"))

    doubter = scan(shown, locale="es").page.frame_locator("#receipt iframe")
    doubter.locator("html[data-verdict=verified]").wait_for()
    names = doubter.locator("table").first.locator("td:nth-child(2)").all_text_contents()
    assert [name.rpartition(" (")[0] for name in names] == television.page.locator(
        "#standings bdi"
    ).all_text_contents()
    assert "Comprobado en este aparato" in doubter.locator("#state").inner_text()


def test_a_receipt_saved_after_its_check_claims_nothing_without_scripts(browser, tmp_path):
    (receipt := tmp_path / "receipt.html").write_bytes(
        page.of(str(vectors.FOLDER / "cheating.false-answer.jsonl"))
    )
    said = []
    for has_scripts in (True, False):
        with browser.new_context(java_script_enabled=has_scripts) as context:
            tab = context.new_page()
            tab.goto(receipt.as_uri())
            tab.wait_for_selector("html[data-verdict]")
            said.append(tab.inner_text("main").split()[:2])
            receipt.write_text(tab.content(), "utf-8")
    assert said == [["Checked", "on"], ["Not", "checked"]]
