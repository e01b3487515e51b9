// From bytes to entries: section 5.2 of protocol.md.
import { check, Damage, length, LIMITS } from "./entries.mjs";
import { toHex } from "./sha2.mjs";
import { last } from "./tree.mjs";

function decodeUtf32(bytes, littleEndian) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const characters = Array.from({ length: Math.ceil(bytes.length / 4) }, (_, index) => {
    if (4 * index + 4 > bytes.length) return "\ufffd";
    const point = view.getUint32(4 * index, littleEndian);
    const decodes = point < 0xd800 || (point > 0xdfff && point <= 0x10ffff);
    return decodes ? String.fromCodePoint(point) : "\ufffd";
  });
  return characters.join("").replace(/^\ufeff/, "");
}

export function decode(bytes) {
  const start = toHex(bytes.slice(0, 4));
  if (/^(0000feff|000000..)/.test(start)) return decodeUtf32(bytes, false);
  if (/^(fffe0000|..000000)/.test(start)) return decodeUtf32(bytes, true);
  if (/^(feff|00..00..)/.test(start)) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder(/^(fffe|..00..00)/.test(start) ? "utf-16le" : "utf-8").decode(bytes);
}

const SPACE = /[ \t\r\n]*/y;
// A string is taken with its colon, if it is a key.
const STRING = /("(?:[^"\\]|\\.)*"?)(\s*:)?/;
const OTHER = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|null|[[\]{},]|$/;
const TOKEN = new RegExp(`${SPACE.source}(?:${STRING.source}|${OTHER.source})`, "gy");

function parse(json) {
  try {
    return JSON.parse(json);
  } catch {
    throw new Damage("not_json");
  }
}

/** The value that `source` starts with, and its size. The scan sees what JSON.parse would hide. */
function firstValue(source) {
  const keysByDepth = [];
  let [json, size] = ["", 0];
  for (const [token, string, colon, fraction, exponent] of source.matchAll(TOKEN)) {
    size += token.length;
    json += fraction || exponent ? " 0.5" : token; // so that 1.0 cannot pass for an integer
    if (/[[{]$/.test(token)) keysByDepth.push(new Set());
    if (/[\]}]$/.test(token)) keysByDepth.pop();
    if (keysByDepth.length === 0) break;
    if (colon) {
      check(!last(keysByDepth).has(parse(string)), "duplicate_key");
      last(keysByDepth).add(parse(string));
    }
  }
  check(length(source.slice(0, size)) <= LIMITS.entryCharacters, "too_large");
  return [parse(json), size];
}

/** Adds a record's entries to `tree`, yields how far it has read, and returns any damage. */
export function* read(record, tree) {
  const seen = new Set();
  let at = 0;
  function skip(size) {
    SPACE.lastIndex = at + size;
    SPACE.test(record);
    at = SPACE.lastIndex;
  }
  function take(mark) {
    const found = record[at] === mark;
    if (found) skip(1);
    return found;
  }
  function readEntry() {
    // A character is at most two UTF-16 units, so this slice holds any entry that may pass.
    const [entry, size] = firstValue(record.slice(at, at + 2 * LIMITS.entryCharacters));
    tree.add(entry, seen);
    skip(size);
    return at;
  }
  try {
    skip(0);
    if (take("[")) {
      if (record[at] !== "]") do yield readEntry(); while (take(","));
      check(take("]") && at === record.length, "not_json");
    }
    while (at < record.length) yield readEntry();
    check(seen.size > 0, "empty");
    return null;
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    return { line: record.slice(0, at).split(/\r\n?|\n/).length, cause: error.message };
  }
}

// The sign < is escaped, because this file is also part of every receipt.
const RECEIPT = /^\s*\x3c[^]{0,1000}torosnet-receipt/;
const EMBEDDED = /\x3cscript type="text\/x-torosnet-record">\r?\n?([^\x3c]*)/g;

export const isReceipt = (file) => RECEIPT.test(file);

/** The records in a file: those of a receipt (section 5.5), or else the file itself. */
export function recordsIn(file) {
  const found = RECEIPT.test(file) ? Array.from(file.matchAll(EMBEDDED), (each) => each[1]) : [];
  return found.length > 0 || logIn(file) !== null ? found : [file];
}

/** The log of the party, if the file is an evening's receipt. */
export function logIn(file) {
  const found = RECEIPT.test(file) && /\x3cscript type="text\/x-torosnet-party">([^\x3c]*)/.exec(file);
  return found ? found[1] : null;
}
