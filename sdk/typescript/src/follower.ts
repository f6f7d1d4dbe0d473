// How a predictor is joined to a client, which does not import it. Nothing here is public.

import type { Input } from "./input.js";
import type { ReplicaUpdater } from "./replica.js";

/** Is shown the joined world's messages before the replica is, and may take over the sending of input. */
export interface Follower {
  /** `asked` is the JoinWorld as it was sent. The Joined that answers it comes next. */
  enter(world: ReplicaUpdater, asked: Uint8Array): void;
  receive(message: Uint8Array, now: number): void;
  leave(): void;
  /** Returns false if the client must send the input itself. */
  setInput(input: Input): boolean;
  stopInput(): void;
}

/** What a client does for its follower. */
export interface FollowerLink {
  /** The world that the client was already in, whose first messages the follower has missed. */
  readonly missed?: ReplicaUpdater;
  /** Sends an encoded message. The client must be connected. */
  send(message: Uint8Array): void;
  /** Sets the held input again, after the follower has begun or ceased to take it. */
  repeatInput(): void;
  detach(): void;
}

/** The key of the client's method that takes a follower. */
export const attach = Symbol("attach");
