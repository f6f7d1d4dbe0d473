import type { Files } from "./kit/parts.js";
import { arena } from "./rally/arena.js";
import { ball, car } from "./rally/models.js";
import { stadium } from "./rally/stadium.js";

export default { "rally/arena.glb": [...arena, ...stadium], "rally/models.glb": [car, ball] } satisfies Files;
