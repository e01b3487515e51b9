// What outlives a reload. A browser may refuse to store anything, and the page works without it.

const TOKEN = location.hash.slice(1);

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

// The name last given is offered the next time.
const owner = stored("localStorage", "owner", { name: "" });

// What was typed is kept only by this tab, since it may be a secret that is not yet delivered.
const memory = stored("sessionStorage", `seat ${TOKEN}`, {
  tab: "board",
  digits: "",
  purpose: "",
  aside: null,
  message: "",
  readChat: [],
  outbox: [],
});
