// The websocket to the computer. It redials until it is turned away, or has had the last picture.

const LONGEST_SILENCE_MS = 6000;
const REDIAL_MS = 1000;

export class Link {
  constructor(hello, { onPicture, onRefusal, onLoss }) {
    Object.assign(this, { hello, onPicture, onRefusal, onLoss });
    // Timers stop while a phone is locked, and its socket may have died meanwhile.
    document.addEventListener("visibilitychange", () => this.redialIfStale());
    addEventListener("online", () => this.redialIfStale());
  }

  dial() {
    this.hangUp();
    this.isWanted = true;
    const socket = (this.socket = new WebSocket(`ws://${location.host}/seat`));
    socket.onopen = () => this.send(this.hello);
    socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
    socket.onclose = () => this.lose();
    this.expectMore();
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  hear(message) {
    this.heardAt = Date.now();
    this.expectMore();
    if (message.refused || message.is_last) {
      this.isWanted = false;
      this.hangUp();
    }
    if (message.refused) this.onRefusal(message);
    else if (message.role) this.onPicture(message);
  }

  expectMore() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), LONGEST_SILENCE_MS);
  }

  lose() {
    this.hangUp();
    this.timer = setTimeout(() => this.dial(), REDIAL_MS);
    this.onLoss();
  }

  redialIfStale() {
    if (this.isWanted && !document.hidden && Date.now() - this.heardAt > LONGEST_SILENCE_MS) {
      this.onLoss();
      this.dial();
    }
  }

  hangUp() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
  }
}
