// Reads {"messages": [HEX...], "signed": [[KEY, MESSAGE, SIGNATURE]...]}, and prints what the
// JavaScript verifier's own cryptography makes of each.
import { readFileSync } from "node:fs";
import { checkerFor, isWeakKey } from "../../torosnet/verifier/js/ed25519.mjs";
import { fromHex, sha256, sha512, toHex } from "../../torosnet/verifier/js/sha2.mjs";

const { messages = [], signed = [] } = JSON.parse(readFileSync(0, "utf8"));
const hashes = messages.map(fromHex).map((bytes) => [toHex(sha256(bytes)), toHex(sha512(bytes))]);
const checks = signed.map(([key, message, signature]) =>
  isWeakKey(key) ? "weak" : checkerFor(key)(fromHex(message), fromHex(signature)),
);
console.log(JSON.stringify([...hashes, ...checks]));
