import type { Received } from "./wire/messages.js";

/** On a stream each message counts with its size before it, though WebSocket sends none. */
const prefixBytes = 4;

/** One stay on a server, which outlives its sockets: what it takes to go on exactly where one broke off. */
export class Session {
  welcome?: Received.Welcome;
  readonly resumeTokens: Uint8Array[] = [];
  /** Bytes of the server's stream. */
  received = 0;
  /** The end of our own stream, which the server is not known to have. */
  readonly unconfirmed: Uint8Array[] = [];
  unconfirmedBytes = 0;
  private confirmed = 0;
  private lastHeard = 0;

  get resumable(): boolean {
    return (this.welcome?.grace ?? 0) > 0;
  }

  mayResume(): boolean {
    return this.resumeTokens.length > 0 && performance.now() - this.lastHeard < 1000 * (this.welcome?.grace ?? 0);
  }

  countReceived(message: Uint8Array): void {
    this.lastHeard = performance.now();
    this.received += prefixBytes + message.length;
  }

  keep(message: Uint8Array): void {
    if (this.welcome && !this.resumable) return;
    this.unconfirmed.push(message);
    this.unconfirmedBytes += message.length;
  }

  /** The server has that many bytes of our stream. */
  confirm(bytes: bigint): void {
    let count = 0;
    for (; count < this.unconfirmed.length && this.confirmed < bytes; count++) {
      this.confirmed += prefixBytes + this.unconfirmed[count].length;
      this.unconfirmedBytes -= this.unconfirmed[count].length;
    }
    this.unconfirmed.splice(0, count);
  }
}
