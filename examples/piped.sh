#!/bin/sh
# A whole game piped in: each command waits for its turn. Arguments go to `torosnet join`.
torosnet join --json "$@" <<'MOVES'
{"do":"secret","secret":"9305"}
{"do":"guess","guess":"1234"}
{"do":"guess","guess":"5678"}
{"do":"guess","guess":"9012"}
{"do":"guess","guess":"9087"}
{"do":"guess","guess":"4271"}
{"do":"give_up"}
MOVES
