"""A game that is advertised, behind a firewall."""

import secrets
import socket

import pytest

from tests.support.sessions import LOOPBACK
from torosnet.net import mdns


@pytest.mark.slow
async def test_the_menu_names_the_address_and_the_firewall(screens, language, monkeypatch):
    game = secrets.token_hex(8)
    # Other tests advertise on loopback too, and would fill the menu.
    monkeypatch.setattr("torosnet.net.discovery.offers_a_game", lambda advert: advert.game == game)
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        address = f"{LOOPBACK}:{closed.getsockname()[1]}"
        advertiser = mdns.Advertiser(game, closed.getsockname()[1], LOOPBACK)
        try:
            await advertiser.show({"state": "waiting"})
            ana = screens.open("ana", size=(78, 23))
            await ana.sees(address, {"en": "firewall", "es": "cortafuegos"}[language], "TCP")
            assert ana.app.screen._menu.chosen == "create"
        finally:
            await advertiser.withdraw()
        await ana.loses_sight_of(address)
