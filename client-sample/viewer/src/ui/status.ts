import type { Status } from "tumble-client";

import { byId } from "./dom.js";

const titles = {
  connecting: "Connecting",
  connected: "Connected",
  reconnecting: "Reconnecting",
  refused: "Refused",
  token_needed: "Token needed",
  closed: "Not connected",
  unsupported: "Cannot draw",
};

export function showState(state: keyof typeof titles, detail = ""): void {
  byId("status").dataset.state = state;
  byId("status-title").textContent = titles[state];
  byId("status-detail").textContent = detail;
  if (state === "connected" || state.endsWith("connecting")) return;
  // The user must be able to reach the form.
  document.querySelector<HTMLDialogElement>("dialog[open]")?.close();
  if (document.pointerLockElement) document.exitPointerLock();
  if (state === "token_needed") byId("token").focus();
}

function explainToken(detail: string): string {
  const problem = detail.slice("token: ".length);
  if (problem === "this server needs a connect token") return "This server needs a connect token.";
  const advice = "A token serves once, and the server keeps a player who is away for only a short time.";
  const spent = /^has (been used|expired)/.test(problem);
  return spent ? `The token ${problem}. ${advice} Get a new one to go on.` : `The token was refused: ${problem}.`;
}

export function showStatus(status: Status): void {
  if (!("error" in status)) return showState(status.state, location.host);
  const { reason, detail, message } = status.error;
  if (reason === "refused" && detail.startsWith("token:")) return showState("token_needed", explainToken(detail));
  if (reason === "refused") return showState("refused", detail);
  showState(status.state, message);
}

/** There is a token only if one was asked for. */
export function onRetry(retry: (token?: string) => void): void {
  byId("status-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const input = byId<HTMLInputElement>("token");
    retry(input.value.trim() || undefined);
    input.value = "";
  });
}
