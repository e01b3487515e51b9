// The entries of one match, and the chain among them: sections 4.2 and 5.2 of protocol.md.
import { checkerFor, isWeakKey } from "./ed25519.mjs";
import { check, checkForm, hash, LIMITS, other, rulesIn, tagged } from "./entries.mjs";
import { advance, moveFoul, openingFoul, startOfMatch } from "./game.mjs";
import { fromHex } from "./sha2.mjs";

export const last = (items) => items[items.length - 1];

/** The entries of one match by their parents, each judged as it arrives. */
export class Tree {
  /** `newChecker` may stand in for `checkerFor`, where the platform has Ed25519. */
  constructor(newChecker = checkerFor) {
    this.newChecker = newChecker;
    this.nodes = new Map(); // by hash, in order of arrival
    this.checkers = {};
    this.offer = this.accept = this.rules = null;
  }

  /** `seen` holds the nodes of the file being read. Another copy may have brought more. */
  add(entry, seen) {
    check(seen.size < LIMITS.entries, "too_large");
    checkForm(entry);
    const { body } = entry;
    const id = hash("entry", body);
    const known = this.nodes.get(id);
    check(!seen.has(known), "repeated");
    const parent = known ? known.parent : this.parentOf(body);
    check(!parent || seen.has(parent), "out_of_place");
    const side = body.side || (body.type === "offer" ? "host" : "guest");
    if (body.key) check(!isWeakKey(body.key), "weak_key");
    const checker = body.key ? this.newChecker(body.key) : this.checkers[side];
    check(checker(tagged("entry", body), fromHex(entry.sig)), "bad_signature");
    this.checkers[side] = checker;
    seen.add(known || this.attach({ id, body, side, parent }));
  }

  attach(node) {
    const { id, body, parent } = node;
    const place = parent ? parent.place + 1 : 1;
    Object.assign(node, { place, children: [] }, this.ruling(body, parent));
    if (parent) parent.children.push(node);
    this.nodes.set(id, node);
    if (body.type === "offer") Object.assign(this, { offer: node, rules: rulesIn(body) });
    if (body.type === "accept") this.accept = node;
    return node;
  }

  parentOf(body) {
    if (body.type === "offer") {
      check(!this.offer, "other_match");
      return null;
    }
    check(this.offer, "out_of_place");
    if (body.type === "accept") {
      check(!this.accept && body.offer === this.offer.id, "other_match");
      return this.offer;
    }
    check(this.accept, "out_of_place");
    check(body.match === this.accept.id, "other_match");
    const parent = this.nodes.get(body.prev);
    check(parent && parent !== this.offer && parent.body.type !== "close", "out_of_place");
    return parent;
  }

  ruling(body, parent) {
    if (!body.prev) return { legal: true, foul: null, position: startOfMatch(body.type === "offer" ? rulesIn(body) : this.rules) };
    const { rules } = this;
    const { position } = parent;
    if (body.type === "close") {
      return { legal: false, foul: body.opening && openingFoul(rules, position, body), position };
    }
    const foul = parent.legal ? moveFoul(rules, position, body) : null;
    const legal = parent.legal && !foul;
    return { legal, foul, position: legal ? advance(rules, position, body) : position };
  }
}

export function* lineage(node) {
  for (; node; node = node.parent) yield node;
}

export function followChain(accept, nodes) {
  const leadsTo = { host: new Set(), guest: new Set() }; // a side's entries and their ancestors
  for (const node of nodes) {
    const marked = leadsTo[node.side];
    for (let above = node; above && !marked.has(above); above = above.parent) marked.add(above);
  }
  for (const chain = [accept]; ; ) {
    const moves = last(chain).children.filter((child) => child.legal);
    const builtOn = moves.filter((move) => leadsTo[other(move.side)].has(move));
    if (moves.length === 0 || builtOn.length > 1) return { chain, split: builtOn.length > 1 };
    chain.push(builtOn[0] || moves[0]);
  }
}
