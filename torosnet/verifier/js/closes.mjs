// Who ended a match early, and why they say that they did: section 4.5 of protocol.md.
import { other } from "./entries.mjs";
import { isBehind } from "./game.mjs";

const WHYS = ["quit", "disconnected", "waited", "claim", "party", "clock", "secret_lost"];
const whyOf = ({ body: { ext } }) => (ext && WHYS.includes(ext.why) ? ext.why : null);
const afterOf = ({ body: { ext } }) => (ext && typeof ext.after === "string" ? ext.after : null);

function claimOf({ side, position, parent }, theirs, isReply, tip) {
  if (!isBehind(position, other(side)) || !(position.turn === other(side) || isReply)) return "waited";
  const isDenied = theirs.some((close) => ["waited", "claim"].includes(whyOf(close)));
  return tip !== parent || isDenied ? "disputed" : "claim";
}

/** That the side left or resigned. A close that only acknowledges the other's gives nothing. */
export function endings(side, closes, tip) {
  const theirs = closes.filter((close) => close.side !== side);
  const [left, resigned] = ["leave", "resign"].map(
    (reason) => closes.filter((each) => each.side === side && each.body.reason === reason).sort((a, b) => (a.id < b.id ? -1 : 1))[0],
  );
  const found = resigned ? [{ kind: "resigned", side, why: whyOf(resigned) === "clock" ? "clock" : null }] : [];
  if (!left) return found;
  const acknowledged = theirs.some((close) => afterOf(close) === left.id);
  const isReply = theirs.some(({ id }) => id === afterOf(left));
  let why = whyOf(left);
  if (why === "claim") why = claimOf(left, theirs, isReply, tip);
  else if (isReply) return found;
  else if (afterOf(left) && !acknowledged) why = "reply";
  return [{ kind: "left", side, why, acknowledged }, ...found];
}
