import { luaNumber } from "../kit/lua.js";

/** The bit of one of the game's collision layers. */
export const layer = (name: string): number => luaNumber("course/layers.lua", name);
