"""A party's pages, in a browser."""

from tests.support.parties import checked_table, open_party, party_on_a_terminal

TELEVISION = {"viewport": {"width": 1280, "height": 720}, "is_mobile": False}


def come_in(phone, name):
    phone.page.locator("input[type=text]:visible").first.fill(name)
    phone.page.keyboard.press("Enter")


def test_two_evenings(peers, scan):
    running, opened = open_party(peers, "--players", 2)
    television = scan(opened["tv_url"], locale="es", **TELEVISION)
    lucia, teo = (scan(opened["url"], locale="es") for _ in range(2))
    come_in(lucia, "Lucía")
    lucia.sees("Ya estás dentro", "#party")
    television.reads("#groups bdi", "Lucía")
    come_in(teo, "<i>Teo")
    lucia.enter("4271", "secret")
    teo.enter("9305", "secret")
    teo.enter("1234")
    television.reads("#matches .guess:not(.blank)", "1234")

    running.kill()
    running, _ = open_party(peers)
    teo.page.reload()
    teo.reads("#first .row .guess", "1234")
    lucia.enter("9305")
    teo.choose("give_up")
    table = running.expect("party_over")["standings"]
    assert (running.finish(), checked_table(peers, opened["folder"])) == (0, table)
    for page in (television, lucia, teo):
        page.reads("#party-status", "¡Lucía gana la velada!")
        page.reads("#podium bdi", "Lucía", "<i>Teo")

    running, _ = open_party(peers)
    for phone, name in ((lucia, "Lucía"), (teo, "<i>Teo")):
        phone.sees(f"¡Hola otra vez, {name}!", "#gate")
        phone.sees("La última vez ganó Lucía.", "#gate")
        phone.tap(f"Jugar como {name}")
        running.expect("entered", name=name)
    television.reads("#past bdi", "Lucía", "<i>Teo")
    teo.tap("Irme de la velada")
    teo.page.locator("#confirm").tap()
    running.expect("player_changed", status="left")
    teo.tap("Volver a entrar")
    running.expect("player_changed", status="in")


def test_a_phone_keeps_one_connection_through_practice_matches_and_another_party(scan):
    with party_on_a_terminal("--max-attempts", "1") as (running, url, _tv_url):
        ana, teo, sockets = scan(url), scan(url), []
        come_in(ana, "Ana")
        come_in(teo, "Teo")
        for phone in (ana, teo):
            phone.sees("You are in", "#party")
            phone.page.on("websocket", lambda socket: sockets.append(socket))
        ana.tap("Practise while you wait")
        ana.enter("012")
        running.expect("Teo", then="/start\n")
        for number in range(2):
            for phone, secret in ((ana, "4271"), (teo, "9305")):
                phone.sees("Teo" if phone is ana else "Ana", "#game")
                phone.enter(secret, "secret")
            teo.enter("1234")
            ana.enter("9305")
            for phone in (ana, teo):
                phone.reads("#party-status", "Ana wins the party!")
            running.expect("/again", then="" if number else "/again\n")
        assert sockets == []


def test_a_phone_waits_for_the_organisers_yes(peers, scan):
    running, opened = open_party(peers)
    old, new = scan(opened["url"]), scan(opened["url"])
    come_in(old, "Ana")
    running.expect("entered")
    come_in(new, "ana")
    new.sees("ask for a yes at the computer", "#gate")
    running.send("allow", player="Ana")
    new.sees("Hello, Ana.", "#party")
    old.sees("opened on another phone", "#gate")


def test_a_television_and_a_computer_come_in_by_the_pin(peers, scan):
    running, opened = open_party(peers)
    bare, pin = opened["url"].partition("#")[0], opened["pin"]
    television, lab = scan(f"{bare}TV", **TELEVISION), scan(bare)
    for typed in ("12", pin):
        television.page.locator("#pin:visible").fill(typed)
        television.page.keyboard.press("Enter")
        television.sees("That is not the PIN" if typed != pin else f"PIN: {pin}", "body")
    lab.sees("Type the PIN", "#gate")
    come_in(lab, f" {pin[:3]} {pin[3:]}")
    lab.sees("What is your name?", "#gate")
    come_in(lab, "Ana")
    running.expect("entered", name="Ana")
    for each in (television, lab):
        each.page.wait_for_function("() => document.querySelector('video')?.paused === false")

    lab.lock()
    television.reads("#party-call", "Ana, unlock your phone.")
    lab.unlock()
    television.reads("#party-call", "")
