"""What `list` and `doctor` find on the network, and what to do about it."""

import platform
import sys
from collections.abc import AsyncIterator

from torosnet.endpoint import DEFAULT_PORT, Endpoint
from torosnet.errors import N_
from torosnet.net import addresses, diagnostics
from torosnet.net.discovery import Game
from torosnet.ui.present import messages, rule_words
from torosnet.ui.present.i18n import _, as_name, ngettext

# Whether all is well, and a sentence.
Check = tuple[bool, str]

_REACH: dict[diagnostics.Reach, str] = {
    "game": N_("A game answers at {address}. Join it with: torosnet join {address}"),
    "refused": N_(
        "The machine at {address} is there, but no game is on that port. Start `torosnet host` "
        "on it, and check the port that it shows."
    ),
    "silent": N_(
        "Nothing answers at {address}. The machine is off, its firewall drops the connection, "
        "or the router keeps its devices apart, as on a guest Wi-Fi."
    ),
    "unreachable": N_(
        "There is no way to {address} from here. Check the address, and that both machines "
        "are on the same network."
    ),
    "other_program": N_(
        "Another program answers at {address}. Check the port that the host shows."
    ),
}


async def checks(bind: str | None, target: Endpoint | None) -> AsyncIterator[Check]:
    outward = [each for each in addresses.interfaces(bind) if not each.ip.is_loopback]
    for each in outward:
        if each.is_virtual:
            said = N_(
                "Adapter {adapter}, {address}, leads to containers or a VPN, not to your home."
            )
        else:
            said = N_("Adapter {adapter} has the address {address}.")
        yield True, _(said, adapter=each.name, address=each.ip)
    if bind and not outward:
        yield True, _("Only this machine can be reached, because of --bind.")
    elif all(each.is_virtual for each in outward):
        yield False, _("This machine is on no home network. Connect to the Wi-Fi, or plug a cable.")
    if diagnostics.is_default_port_free(bind):
        yield True, _("Port {port} is free for hosting.", port=DEFAULT_PORT)
    else:
        yield True, _("Port {port} is in use, so a new host takes another.", port=DEFAULT_PORT)
    if await diagnostics.does_multicast_work(bind):
        yield True, _("Multicast works on this machine. The router may still drop it.")
    else:
        yield False, _("Multicast does not work here, so games are not found. Join by address.")
    games, problems = await diagnostics.find_games(bind, 2.5)
    if games:
        names = ", ".join(f"{as_name(game.name)} ({game.endpoint})" for game in games)
        yield (
            True,
            ngettext(
                "{count} game is in sight: {names}",
                "{count} games are in sight: {names}",
                len(games),
                names=names,
            ),
        )
    elif not problems:
        yield (
            True,
            _(
                "No game is in sight. If a host is waiting, the router may drop multicast. "
                "Test the address that the host shows: torosnet doctor ADDRESS"
            ),
        )
    for problem in problems:
        yield False, messages.error(problem)
    if target:
        reach = await diagnostics.reach(target, bind)
        yield reach == "game", _(_REACH[reach], address=target)


def advice() -> list[str]:
    """Firewall advice for each system, this one first. The fault may be on the other machine."""
    by_system = {
        "linux": _(
            "Linux: let TCP port 4271 and UDP port 5353 through the firewall. With ufw: "
            "sudo ufw allow 4271/tcp; sudo ufw allow 5353/udp"
        ),
        "darwin": _(
            "macOS: in System Settings, Privacy & Security, Local Network, allow your terminal. "
            "If the firewall asks about Python, allow incoming connections."
        ),
        "win32": _(
            "Windows: mark the network as Private, and allow Python through Windows Defender "
            "Firewall on private networks."
        ),
        "wsl": _(
            "WSL: it has a network of its own, which other machines cannot see. Join by address, "
            "set networkingMode=mirrored in .wslconfig, or run torosnet in Windows itself."
        ),
    }
    here = "wsl" if "microsoft" in platform.release().lower() else sys.platform
    return [by_system[system] for system in sorted(by_system, key=lambda system: system != here)]


def line_for(game: Game) -> str:
    parts = [as_name(game.name), str(game.endpoint), messages.game_state(game.state)]
    if game.needs_code:
        parts.append(_("needs a code"))
    return "   ".join([*parts, rule_words.line(game.rules) if game.rules else ""]).rstrip()
