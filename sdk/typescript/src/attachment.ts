// How a predictor attaches to a client, without the client importing it. Nothing here is public.

import type { Input } from "./input.js";
import type { ReplicaUpdater } from "./replica.js";

/** It gets the joined world's messages before the replica does, and may take over the sending of input. */
export interface AttachedPredictor {
  /** `request` is the JoinWorld as it was sent. The Joined that answers it comes next. */
  enter(world: ReplicaUpdater, request: Uint8Array): void;
  receive(message: Uint8Array, now: number): void;
  leave(): void;
  /** Returns false if the client must send the input itself. */
  setInput(input: Input): boolean;
  stopInput(): void;
}

/** What a client does for its predictor. */
export interface ClientLink {
  /** The world that the client was already in, whose first messages the predictor has missed. */
  readonly missed?: ReplicaUpdater;
  /** Sends an encoded message. The client must be connected. */
  send(message: Uint8Array): void;
  /** Sets the held input again, after the predictor has begun or ceased to take it. */
  repeatInput(): void;
  detach(): void;
}

/** The key of the client's method that takes a predictor. */
export const attach = Symbol("attach");
