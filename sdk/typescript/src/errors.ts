import type { Received } from "./wire/messages.js";

/** The server refused a request, which changed nothing. The message names the field at fault. */
export class RefusedError extends Error {
  override readonly name = "RefusedError";
}

/** There is no connection, or it ended before the answer came. Then the request may or may not have run. */
export class ConnectionError extends Error {
  override readonly name = "ConnectionError";

  constructor(
    readonly reason: Received.CloseReason,
    readonly detail = "",
  ) {
    super(reason.replaceAll("_", " ") + (detail && `: ${detail}`));
  }
}
