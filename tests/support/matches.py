"""Seeded random records, from the forge."""

from tests.support.forge import OTHER, Forge, true_answer
from torosnet.core import record
from torosnet.core.referee import Referee


def judge(data):
    referee = Referee()
    return referee.verdict(record.read_into(referee, [data.decode(errors="replace")]))


def random_match(chance, lies=(), meddle=lambda forge: None):
    """A match played by the rules, and the winner by a plain count.

    `lies` numbers the answers that are false. `meddle` is called before each move.
    """
    digits, rounds, cap = chance.randint(3, 4), chance.randint(1, 3), chance.randint(1, 4)
    turns = chance.choice(["alternate", "classic"])
    forge = Forge(digits=digits, rounds=rounds, turns=turns, max_attempts=cap)
    forge.answers, lead = [], 0

    def number():
        return "".join(chance.sample("0123456789", digits))

    for _ in range(rounds):
        forge.next_round(host=number(), guest=number())
        order = [forge.opener, OTHER[forge.opener]]
        for side in order:
            meddle(forge)
            forge.commit(side)
        costs, side = {}, forge.opener
        while len(costs) < 2:
            meddle(forge)
            _attempt(forge, chance, side, number, costs, lies, meddle)
            preferred = OTHER[side] if turns == "alternate" else side
            side = OTHER[preferred] if preferred in costs else preferred
        lead += (costs["host"] < costs["guest"]) - (costs["host"] > costs["guest"])
        for side in order:
            meddle(forge)
            forge.reveal(side)
    forge.winner = "host" if lead > 0 else "guest" if lead < 0 else None
    return forge


def _attempt(forge, chance, side, number, costs, lies, meddle):
    keeper, digits, failed = OTHER[side], forge.rules["digits"], 1000
    if forge.answers and chance.random() < 0.1:
        forge.move(side, "give_up")
        costs[side] = failed
        return
    guess = forge.secrets[keeper] if chance.random() < 0.3 else number()
    told = true_answer(forge.secrets[keeper], guess)
    if len(forge.answers) in lies:
        answers = [(b, c) for b in range(digits + 1) for c in range(digits + 1 - b)]
        told = chance.choice([answer for answer in answers if answer != told])
    forge.guess(side, guess)
    meddle(forge)
    forge.answer(keeper, told)
    forge.answers.append((keeper, forge.round, forge.attempts[side]))
    if told[0] == digits:
        costs[side] = forge.attempts[side]
    elif forge.attempts[side] == forge.rules["max_attempts"]:
        costs[side] = failed


def edited(chance, data):
    """A record with one change of the kinds that a person or a disk makes."""
    lines, at = data.splitlines(keepends=True), chance.randrange(len(data))
    one, other = chance.sample(range(len(lines)), 2)
    match chance.randrange(6):
        case 0:
            return (
                data[:at]
                + bytes([chance.choice(b'0123456789abcdef{}[]",:.- \n\xff')])
                + data[at + 1 :]
            )
        case 1:
            return data[:at] + data[at + chance.randint(1, 200) :]
        case 2:
            lines[one], lines[other] = lines[other], lines[one]
        case 3:
            del lines[one]
        case 4:
            lines.insert(one, lines[other])
        case _:
            return data[:at]
    return b"".join(lines)


def troubled_match(chance):
    """A match with any of: lies, closes, fouls, conflicts, an early end and an edit."""

    def meddle(forge):
        side = chance.choice(["host", "guest"])
        match chance.randrange(120):
            case 0 | 1 | 2:
                forge.close(side, chance.choice(["resign", "leave"]), opens=chance.random() < 0.8)
            case 3:
                forge.fork().guess(side, "0123"[: forge.rules["digits"]]).answer(OTHER[side])
            case 4:
                forge.fork().move(side, "give_up", ext={"again": True})
            case 5:
                forge.fork().reveal(side)
            case 6 | 7 | 8:
                stops.append((forge.fork(), len(forge.lines)))

    stops = []
    forge = random_match(chance, {chance.randrange(12), chance.randrange(40)}, meddle)
    if stops:
        forge, length = stops[0]
        del forge.lines[length:]
        for side in chance.sample(["host", "guest"], chance.randrange(3)):
            forge.close(
                side, chance.choice(["resign", "leave", "leave"]), opens=chance.random() < 0.8
            )
    data = b"".join(dict.fromkeys(forge.lines))
    return edited(chance, data) if chance.random() < 0.25 else data
