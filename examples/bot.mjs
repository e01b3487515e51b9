// A bot in JavaScript. Play it with: torosnet join --bot "exec:node examples/bot.mjs"
import { createInterface } from "node:readline";

function* numbers(digits, leadingZero, start = "") {
  if (start.length === digits) return yield start;
  for (const digit of "0123456789") {
    const isAllowed = !start.includes(digit) && (leadingZero || start + digit !== "0");
    if (isAllowed) yield* numbers(digits, leadingZero, start + digit);
  }
}

function fits(secret, { guess, bulls, cows }) {
  const placed = [...guess].filter((digit, place) => secret[place] === digit).length;
  const held = [...guess].filter((digit) => secret.includes(digit)).length;
  return placed === bulls && held === bulls + cows;
}

let secrets = [];
for await (const line of createInterface({ input: process.stdin })) {
  const event = JSON.parse(line);
  if (event.event === "match_started") {
    secrets = [...numbers(event.rules.digits, event.rules.leading_zero)];
  } else if (event.event === "your_turn") {
    const guess = secrets.find((secret) => event.history.every((attempt) => fits(secret, attempt)));
    console.log(JSON.stringify({ do: "guess", guess }));
  }
}
