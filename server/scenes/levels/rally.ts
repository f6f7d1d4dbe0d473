import { box, decoration, glow, marker, wedge, type Files } from "./kit/parts.js";

export default {
  "rally/arena.glb": [
    box("Floor", [60, 1, 90], { position: [0, -0.5, 0], material: "green", extras: { friction: 1 } }),
    wedge("Ramp", [4, 1, 4], { position: [10, 0.5, 0], rotation: [0, 90, 0] }),
    decoration(box("Lamp", [1, 1, 1], { position: [0, 9, 0], material: glow("white") })),
    marker("Centre", [0, 1, 0]),
  ],
} satisfies Files;
