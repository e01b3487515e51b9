// Prints, for each of these records, the attempts in which the JavaScript verifier counts it cracked.
import { readFileSync } from "node:fs";
import { crackedIn } from "../../torosnet/verifier/js/race.mjs";
import { inSlices, verifying } from "../../torosnet/verifier/js/verifier.mjs";

const found = [];
for (const file of process.argv.slice(2)) {
  const [result] = await inSlices(verifying([readFileSync(file, "utf8")]));
  found.push(crackedIn(result));
}
console.log(JSON.stringify(found));
