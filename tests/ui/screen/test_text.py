"""Names and chat show as they were typed."""

import pytest

from tests.support.texts import AS_TYPED
from torosnet import events
from torosnet.store import preferences


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
async def test_a_name_and_a_line_of_chat(stage, text):
    ana, eva = await stage.match(names=("ana", text))
    await ana.sees(f"Attempts of {text}")
    ana.press("c")
    ana.enter(text)
    await eva.hears(events.Chat, text=text)
    await ana.sees(f"ana says: {text}")


async def test_a_name_typed_at_the_door(stage):
    name = AS_TYPED["joined emoji"] + AS_TYPED["newer than Python"]
    ana = stage.screen("ana", choices={"name": None})
    await ana.sees("What is your name?")
    ana.enter(name)
    await ana.sees(f"Hello, {name}.")
    assert preferences.recall("name") == name
