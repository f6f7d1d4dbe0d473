import { ragdoll, runner } from "./course/figure.js";
import { surroundings } from "./course/scenery.js";
import { track } from "./course/track.js";
import type { Files } from "./kit/parts.js";

export default {
  "course/level.glb": [...track, ...surroundings],
  "course/runner.glb": runner,
  "course/ragdoll.glb": ragdoll,
} satisfies Files;
