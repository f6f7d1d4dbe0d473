import { ConnectionError } from "tumble-client";

import { byId } from "./dom.js";

let fading: ReturnType<typeof setTimeout> | undefined;

/** Shows for a few seconds why something failed. A lost connection has a screen of its own. */
export function showError(error: unknown): void {
  if (error instanceof ConnectionError) return;
  const notice = byId("notice");
  notice.textContent = error instanceof Error ? error.message : String(error);
  notice.hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => (notice.hidden = true), 5000);
}
