import type { Received } from "./wire/messages.js";

/** The stream's byte counts include a size prefix for each message, even though WebSocket sends no prefix. */
const prefixBytes = 4;

/** One session with a server, which outlives its sockets. It holds what a resume needs to lose no message. */
export class Session {
  /** The terms of the session, including the negotiated protocol version. Undefined until the server accepts it. */
  welcome?: Received.Welcome;
  readonly resumeTokens: Uint8Array[] = [];
  /** How many bytes of the server's stream have arrived. */
  received = 0;
  /** The sent messages that the server has not yet confirmed. They are sent again on resuming. */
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

  keepForResend(message: Uint8Array): void {
    if (this.welcome && !this.resumable) return;
    this.unconfirmed.push(message);
    this.unconfirmedBytes += message.length;
  }

  /** Drops the messages that lie within the first `bytes` of this client's stream, which the server has received. */
  confirm(bytes: bigint): void {
    let count = 0;
    for (; count < this.unconfirmed.length && this.confirmed < bytes; count++) {
      this.confirmed += prefixBytes + this.unconfirmed[count].length;
      this.unconfirmedBytes -= this.unconfirmed[count].length;
    }
    this.unconfirmed.splice(0, count);
  }
}
