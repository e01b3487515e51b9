// The link to the computer. Once dialled, it redials until it is told to stop.

const LONGEST_SILENCE_MS = 6000;
const REDIAL_MS = 1000;
// The computer takes a page that is silent for much longer than this to be frozen.
const ANSWER_AFTER_MS = 1500;
// The computer's name still leads to it when its address has changed, and some Safaris open a
// websocket to nothing else. The address has a head start, and the first to answer is used.
const NAMED_HOST = COMPUTER.name && `${COMPUTER.name}:${location.port || 80}`;
const HOSTS = [...new Set([location.host, NAMED_HOST])].filter(Boolean);

class Link {
  constructor(hello, listeners) {
    Object.assign(this, { hello, isWanted: false, heardAt: 0, sentAt: 0 }, listeners);
    // The socket in use, those that are still opening, and the hosts that have failed meanwhile.
    Object.assign(this, { socket: null, opening: new Map(), failed: new Set(), state: null });
    document.addEventListener("visibilitychange", () => {
      this.send({ hidden: document.hidden });
      this.redialIfStale();
    });
    addEventListener("online", () => this.redialIfStale());
  }

  dial() {
    this.hangUp();
    this.isWanted = true;
    this.call(HOSTS[0]);
    if (HOSTS[1]) later(HOSTS[1], REDIAL_MS, () => this.call(HOSTS[1]));
  }

  dialLater() {
    this.hangUp();
    later("link", REDIAL_MS, () => this.dial());
  }

  stop() {
    this.isWanted = false;
    this.hangUp();
  }

  get isOpen() {
    return Boolean(this.socket);
  }

  get hasTriedEverything() {
    return this.failed.size === HOSTS.length;
  }

  send(message) {
    if (!this.socket) return;
    this.sentAt = Date.now();
    this.socket.send(JSON.stringify(message));
  }

  // To connect is to say that someone is looking, so a hidden page waits until it is in sight.
  call(host) {
    if (document.hidden) return;
    const socket = new EncryptedSocket(host, {
      onOpen: () => this.use(host),
      onMessage: (text) => this.hear(JSON.parse(text)),
      onClose: (isStranger) => (socket === this.socket ? this.lose() : this.callAgain(host, isStranger)),
    });
    this.opening.set(host, socket);
    later(host, LONGEST_SILENCE_MS, () => this.callAgain(host, false));
  }

  callAgain(host, isStranger) {
    this.opening.get(host).close();
    this.opening.delete(host);
    this.failed.add(host);
    later(host, REDIAL_MS, () => this.call(host));
    if (isStranger) this.onStranger();
    else if (host === HOSTS[0] || this.hasTriedEverything) this.onLoss();
  }

  use(host) {
    const socket = this.opening.get(host);
    this.opening.delete(host);
    this.hangUp();
    if (document.hidden) return socket.close();
    Object.assign(this, { socket, failed: new Set(), state: null });
    this.send(this.hello);
    this.expectMore();
    this.onOpen();
  }

  hear(message) {
    this.expectMore();
    // A hidden page's timers hardly run, but it still hears messages.
    if (Date.now() - this.sentAt > ANSWER_AFTER_MS) this.send({});
    if (message.refused) this.onRefusal(message);
    else if (message.review) this.onReview(message.review, message.match);
    else if (message.download) this.onDownload(message);
    else if (Array.isArray(message)) this.onState((this.state = patched(this.state, message[0])));
  }

  expectMore() {
    this.heardAt = Date.now();
    later("link", LONGEST_SILENCE_MS, () => this.lose());
  }

  lose() {
    this.dialLater();
    this.onLoss();
  }

  // Timers stop while a phone is locked, and its socket may have died meanwhile.
  redialIfStale() {
    const isFresh = this.socket && Date.now() - this.heardAt < LONGEST_SILENCE_MS;
    if (!this.isWanted || document.hidden || isFresh) return;
    const wasOpen = this.isOpen;
    this.dial();
    if (wasOpen) this.onLoss();
  }

  hangUp() {
    for (const name of ["link", ...HOSTS]) clearTimeout(timers[name]);
    for (const socket of [this.socket, ...this.opening.values()]) if (socket) socket.close();
    this.socket = null;
    this.opening.clear();
  }
}

// A copy of the value with a patch applied, as `patches.py` describes.
function patched(value, patch) {
  if (Array.isArray(patch)) return patch[0];
  if (!patch || typeof patch !== "object") return patch;
  const copy = Array.isArray(value) ? [...value] : Object.assign({}, value);
  for (const [key, change] of Object.entries(patch)) {
    copy[key] = patched(copy[key], change);
    if (copy[key] === undefined) delete copy[key];
  }
  return copy;
}
