// Verifies torosnet records and receipts with the JavaScript verifier. Needs Node 18+.
//     node examples/verify.mjs FILE...
// It judges each file by itself, prints one JSON object a line for each match, and exits with the
// code of the gravest verdict, or with 2 if the call is wrong or a file cannot be read.
import { createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import { decode, recordsIn } from "../torosnet/verifier/js/reading.mjs";
import { inSlices, verifying } from "../torosnet/verifier/js/verifier.mjs";

const EXIT_CODES = { cheated: 1, invalid: 4, unfinished: 3, verified: 0 }; // gravest first
const EXIT_ERROR = 2;

/** Node's own Ed25519 is faster than the verifier's. */
function nativeChecker(hex) {
  const x = Buffer.from(hex, "hex").toString("base64url");
  const key = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } });
  return (message, signature) => verify(null, message, key, signature);
}

function summary({ verdict, winner, cheater, owes, remarks, proofs: [first], damage }) {
  const conflicts = remarks.filter(({ kind }) => kind === "conflict").map(({ side }) => side);
  const { place, side, guess, ...proof } = first ?? {};
  const { line = null, cause = null } = damage[0] ?? {};
  return { verdict, winner, cheater, owes, conflicts, proof: first ? proof : null, line, cause };
}

/** Returns an exit code for each match. */
async function verifyFile(file) {
  let text;
  try {
    text = decode(readFileSync(file));
  } catch (error) {
    console.error(`Cannot read ${JSON.stringify(file)} (${error.code}). Check the path.`);
    return [EXIT_ERROR];
  }
  const results = await inSlices(verifying(recordsIn(text), nativeChecker));
  for (const result of results) console.log(JSON.stringify({ file, ...summary(result) }));
  return results.map(({ verdict }) => EXIT_CODES[verdict]);
}

process.stdout.on("error", () => process.exit(EXIT_ERROR)); // as when piped into `head`
const files = process.argv.slice(2);
if (files.length === 0 || files.some((file) => file.startsWith("-"))) {
  console.error("Usage: node verify.mjs FILE...  (torosnet records or receipts, and no options)");
  process.exitCode = EXIT_ERROR;
} else {
  const codes = new Set();
  for (const file of files) for (const code of await verifyFile(file)) codes.add(code);
  process.exitCode = [EXIT_ERROR, ...Object.values(EXIT_CODES)].find((code) => codes.has(code));
}
