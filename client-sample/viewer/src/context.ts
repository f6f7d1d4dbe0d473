import type { Client } from "tumble-client";

import type { Hud } from "./game/hud.js";
import type { Stage } from "./scene/stage.js";

/** What the parts of the viewer share. It is also `tumble` in the browser's console. */
export interface Context {
  /** Replaced when the user connects with another token or secret. */
  readonly client: Client;
  readonly stage: Stage;
  readonly hud: Hud;
}
