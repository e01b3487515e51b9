// What outlives a reload. A browser may refuse to store anything, and the page works without it.

// The address of a party's remote has a second code, after a full stop.
const [TOKEN, REMOTE_CODE] = location.hash.slice(1, 100).split(".");

function stored(kind, key, defaults) {
  let values = defaults;
  try {
    values = Object.assign(defaults, JSON.parse(window[kind].getItem(key)));
  } catch {
    // The defaults will do.
  }
  return Object.defineProperty(values, "save", {
    value() {
      try {
        window[kind].setItem(key, JSON.stringify(values));
      } catch {
        // They last until the next reload.
      }
    },
  });
}

// The switches are kept for good.
const switches = stored("localStorage", "switches", { sound: true, whatIf: true });

const randomId = (words) =>
  [...crypto.getRandomValues(new Uint32Array(words))].map((n) => n.toString(36).padStart(7, "0")).join("");

// The name last given is offered the next time. The computer knows this browser again by its id.
const owner = stored("localStorage", "owner", { name: "", browser: randomId(4), remote: "" });
// The remote's code is taken out of the address, which its owner may well pass on to a guest.
if (REMOTE_CODE) {
  owner.remote = REMOTE_CODE;
  history.replaceState(null, "", `#${TOKEN}`);
}
owner.save();

// What was typed is kept only by this tab, since it may be a secret that is not yet delivered.
const memory = stored("sessionStorage", `seat ${TOKEN}`, {
  tab: "board",
  digits: "",
  purpose: "",
  aside: null,
  message: "",
  readChat: [],
  outbox: [],
  onlyRuns: false,
});
