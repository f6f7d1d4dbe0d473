import { ConnectionError } from "tumble-client";

import { byId } from "./dom.js";

const noticeMs = 5000;

let fading: ReturnType<typeof setTimeout> | undefined;
/** The notice stays until the user does something. */
let lasting = false;

function show(text: string): void {
  clearTimeout(fading);
  Object.assign(byId("notice"), { textContent: text, hidden: false });
}

function fadeLater(): void {
  lasting = false;
  fading = setTimeout(() => (byId("notice").hidden = true), noticeMs);
}

for (const action of ["pointerdown", "keydown"]) addEventListener(action, () => lasting && fadeLater(), true);

/** Shows for a few seconds why something failed. A lost connection has a screen of its own. */
export function showError(error: unknown): void {
  if (error instanceof ConnectionError) return;
  show(error instanceof Error ? error.message : String(error));
  fadeLater();
}

/** For news that may come while the user is away. It follows any other that the user has yet to see. */
export function showLasting(text: string): void {
  const before = lasting ? byId("notice").textContent : "";
  show(before.includes(text) ? before : `${before} ${text}`.trim());
  lasting = true;
}

/** Takes away what was said of a world. */
export function clearMessages(): void {
  byId("banner").hidden = true;
  byId("notice").hidden ||= !lasting;
}
