/** The collision layers, as in course/layers.lua. */
export const layer = { course: 1, runner: 2, bar: 4, ragdoll: 8, zone: 16, water: 32 };
