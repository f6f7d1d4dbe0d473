/** What a page leaves for the next page in its tab. */
export interface SavedSession {
  identity: string;
  handover: string;
  adminSecret?: string;
  /** The server has refused the tab's admin secret, so the page offers to take another. */
  wasAdmin: boolean;
  /** The id of the player, if it had bodies. */
  owner?: string;
  /** Where it had them. */
  world?: string;
}

const key = "tumble";

/** Removes it too, so that a duplicate of this tab is another player. */
export function takeSavedSession(): Partial<SavedSession> {
  try {
    const text = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    return JSON.parse(text ?? "{}") as Partial<SavedSession>;
  } catch {
    return {};
  }
}

export function saveSession(session: SavedSession): void {
  try {
    sessionStorage.setItem(key, JSON.stringify(session));
  } catch {
    // The browser forbids storage, so a reload makes a new player.
  }
}
