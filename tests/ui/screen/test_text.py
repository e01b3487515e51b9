"""Names and chat show as they were typed."""

import pytest

from tests.support.texts import AS_TYPED
from torosnet import events
from torosnet.store import preferences


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
@pytest.mark.slow
async def test_a_name_and_a_line_of_chat(screens, text):
    ana, eva = await screens.match(names=("ana", text))
    await ana.sees(f"{text}'s attempts")
    ana.press("c")
    ana.enter(text)
    await eva.expect(events.Chat, text=text)
    await ana.sees(f"ana says: {text}")


async def test_a_name_typed_in_the_main_menu(screens):
    name = AS_TYPED["joined emoji"] + AS_TYPED["newer than Python"]
    ana = screens.open("ana", options={"name": None})
    await ana.sees("What is your name?")
    ana.enter(name)
    await ana.sees(f"Hello, {name}.")
    assert preferences.recall("name") == name
