// Prints the JavaScript verifier's table for the party whose receipt is on standard input,
// or null if it has none.
import { readFileSync } from "node:fs";
import { judgeParty, readingLog } from "../../torosnet/verifier/js/party.mjs";
import { logIn, recordsIn } from "../../torosnet/verifier/js/reading.mjs";
import { inSlices, verifying } from "../../torosnet/verifier/js/verifier.mjs";

const receipt = readFileSync(0, "utf8");
const party = await inSlices(readingLog(logIn(receipt)));
const results = await inSlices(verifying(recordsIn(receipt)));
console.log(JSON.stringify(judgeParty(party, results).table));
