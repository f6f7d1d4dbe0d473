import type { Client, Received } from "tumble-client";

import { gameOf } from "../game/description.js";

export type Permissions = Received.Permissions;

const all = (allowed: boolean): Permissions => ({
  spawn: allowed,
  spawn_character: allowed,
  spawn_fixed: allowed,
  push: allowed,
  despawn: allowed,
});

export const noPermissions = all(false);

/**
 * What the tools may do in the client's world. `listed` is what the server says, if it lists that world: the rules can
 * move a player to one that its token does not name.
 */
export function permissionsOf({ world, role }: Client, listed: Permissions | undefined): Permissions {
  // In a game the rules hand out the bodies.
  if (!world || (gameOf(world) && role !== "admin")) return noPermissions;
  return listed ?? all(role !== "spectator");
}
