"""A computer at a party takes nobody's word for its opponent's signatures."""

import pytest
from msgspec.structs import replace

from tests.party.test_race import ANA, BETO, KEYS, machine_of
from tests.support.sessions import PATIENCE
from torosnet import actions, events
from torosnet.core.crypto import SigningKey
from torosnet.party.messages import ForPairing
from torosnet.runtime import local_link
from torosnet.runtime.options import Options
from torosnet.runtime.party.entrant import RemoteEntrant
from torosnet.runtime.session import Session


@pytest.mark.parametrize("is_forged", [False, True])
async def test_signatures_are_checked_though_the_party_says_one_computer(sessions, is_forged):
    machine, drivers = machine_of(actions.Start()), []
    for name, key in (("Ana", ANA), ("Beto", BETO)):
        place = machine.place_of(key)
        place = replace(place, assignment=replace(place.assignment, one_computer=True))
        options = Options(name=name, key=SigningKey(KEYS[name].private))
        entrant = RemoteEntrant(sessions.data_dir(name), options)
        drivers.append(entrant._driver_for(place, ForPairing(place.party, 1)))
    host, guest = sorted(drivers, key=lambda driver: driver.machine.config.side != "host")
    guests_end, hosts_end = local_link.link(guest, host, None)
    forger, victim = (
        sessions.seat(Session(host, hosts_end)),
        sessions.seat(Session(guest, guests_end)),
    )
    await forger.expect(events.NeedSecret)
    if is_forged:
        host.machine.key.sign = SigningKey().sign
    await forger.act(actions.Secret("1234"))
    await victim.act(actions.Secret("5678"))

    def has_taken_the_commitment():
        return guest.machine.referee.position.round.hand("host").commitment is not None

    # A bad signature ends the link, and with it this driver.
    await guest.until(has_taken_the_commitment, PATIENCE)
    assert (has_taken_the_commitment(), guest.is_finished) == (not is_forged, is_forged)
