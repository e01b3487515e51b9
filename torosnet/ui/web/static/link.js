// The websocket to the computer. Once dialled, it redials until it is told to stop.

const LONGEST_SILENCE_MS = 6000;
const REDIAL_MS = 1000;

class Link {
  constructor(hello, listeners) {
    Object.assign(this, { hello, isWanted: false, heardAt: 0 }, listeners);
    // Timers stop while a phone is locked, and its socket may have died meanwhile.
    document.addEventListener("visibilitychange", () => this.redialIfStale());
    addEventListener("online", () => this.redialIfStale());
  }

  dial() {
    this.hangUp();
    this.isWanted = true;
    const socket = (this.socket = new WebSocket(`ws://${location.host}/seat`));
    socket.onopen = () => {
      this.send(this.hello);
      this.onOpen();
    };
    socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
    socket.onclose = () => this.lose();
    this.expectMore();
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
    return Boolean(this.socket) && this.socket.readyState === WebSocket.OPEN;
  }

  send(message) {
    if (this.isOpen) this.socket.send(JSON.stringify(message));
  }

  hear(message) {
    this.heardAt = Date.now();
    this.expectMore();
    if (message.refused) this.onRefusal(message);
    else if (message.review) this.onReview(message.review, message.match);
    else if (message.party) this.onParty(message);
    else if (message.role) this.onState(message);
  }

  expectMore() {
    later("link", LONGEST_SILENCE_MS, () => this.lose());
  }

  lose() {
    this.dialLater();
    this.onLoss();
  }

  redialIfStale() {
    if (this.isWanted && !document.hidden && Date.now() - this.heardAt > LONGEST_SILENCE_MS) {
      this.onLoss();
      this.dial();
    }
  }

  hangUp() {
    clearTimeout(timers.link);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }
}
