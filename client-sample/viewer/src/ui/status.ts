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
  if (state === "token_needed") byId("token").focus();
}

export function showStatus(status: Status): void {
  if (!("error" in status)) return showState(status.state, location.host);
  const { reason, detail, message } = status.error;
  if (reason === "refused") return showState(detail.startsWith("token:") ? "token_needed" : "refused", detail);
  showState(status.state, message);
}

/** The token is empty unless one was asked for. */
export function onRetry(retry: (token: string) => void): void {
  byId("status-form").addEventListener("submit", (event) => {
    event.preventDefault();
    const input = byId<HTMLInputElement>("token");
    retry(input.value.trim());
    input.value = "";
  });
}
