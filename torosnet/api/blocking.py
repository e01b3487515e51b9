"""`play`: a match or a party with a strategy, in one blocking call."""

from collections.abc import Callable
from typing import Any, Literal, TypedDict, Unpack, overload

from torosnet import events
from torosnet.api import online, parties
from torosnet.api.arguments import FilePath
from torosnet.api.bridge import block_on
from torosnet.bots.runner.bot import AnyStrategy
from torosnet.core.rules import Rules
from torosnet.core.verdict import Verdict
from torosnet.errors import N_, InputError
from torosnet.party.events import EntrantEvent, FinalTable

OnEvent = Callable[[events.Event | EntrantEvent], object]


class _Shared(TypedDict, total=False):
    player: str | None
    name: str | None
    secret: str | None
    wait: float | None
    timeout: float | None
    move_time: float | None
    bind: str | None
    record: FilePath | None


@overload
def play(
    strategy: AnyStrategy,
    *,
    join: str | None = None,
    host: Rules | None = None,
    code: str | bool | None = None,
    port: int | None = None,
    on_event: Callable[[events.Event], object] | None = None,
    **shared: Unpack[_Shared],
) -> Verdict: ...


@overload
def play(
    strategy: AnyStrategy,
    *,
    enter: str | Literal[True],
    code: str | None = None,
    on_event: OnEvent | None = None,
    **shared: Unpack[_Shared],
) -> FinalTable: ...


def play(
    strategy: AnyStrategy,
    *,
    join: str | None = None,
    host: Rules | None = None,
    enter: str | Literal[True] | None = None,
    code: str | bool | None = None,
    port: int | None = None,
    on_event: Callable[[Any], object] | None = None,
    player: str | None = None,
    name: str | None = None,
    secret: str | None = None,
    wait: float | None = None,
    timeout: float | None = None,
    move_time: float | None = None,
    bind: str | None = None,
    record: FilePath | None = None,
) -> Verdict | FinalTable:
    """Play with a strategy, and block until the verdict, or a party's last table.

    It joins the game named by `join`, or the only game. Given `host`, it offers those rules, and
    `code=True` makes up a code. Given `enter`, it enters that party, or with True the only one.
    `on_event` is called with each event, in another thread.
    """
    if sum(each is not None for each in (join, host, enter)) > 1:
        raise InputError("bad_call", N_("Give only one of join, host and enter."))
    if strategy is None or (host is not None and not isinstance(host, Rules)):
        raise InputError("bad_call", N_("Give a strategy, and to host give host=Rules(...)."))
    if code and not (code is True and on_event if host else isinstance(code, str)):
        said = N_(
            "A host makes its code up: give code=True, and on_event to be told it. "
            "Anyone else gives the host's code."
        )
        raise InputError("bad_call", said)
    shared = _Shared(
        player=player,
        name=name,
        secret=secret,
        wait=wait,
        timeout=timeout,
        move_time=move_time,
        bind=bind,
        record=record,
    )
    typed_code = code if isinstance(code, str) else None

    def tell(event: events.Event | EntrantEvent) -> None:
        if on_event and not isinstance(event, events.Changed):
            on_event(event)

    async def play_a_match() -> Verdict:
        async with (
            online.host(host, code=bool(code), port=port, strategy=strategy, **shared)
            if host
            else online.join(join, code=typed_code, strategy=strategy, **shared)
        ) as seat:
            async for update in seat.updates():
                tell(update.event)
            return await seat.result()

    async def attend_a_party() -> FinalTable:
        wanted = None if enter is True else enter
        async with parties.enter(wanted, code=typed_code, strategy=strategy, **shared) as party:
            async for event in parties.every_event(party):
                tell(event)
            return await party.result()

    return block_on(play_a_match()) if enter is None else block_on(attend_a_party())
