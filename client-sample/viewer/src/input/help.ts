import type { Game } from "../game/description.js";
import type { Controls } from "./controls.js";
import { padsFor } from "./gamepad.js";

const clicks: Partial<Record<string, string>> = { Mouse0: "Click", Mouse1: "Middle click", Mouse2: "Right click" };

const labelOf = (key: string): string => clicks[key] ?? key.replace(/^(Key|Digit)|(?<=Shift|Control|Alt)Left$/, "");

/** How to drive with the device in use. Empty while there is nothing to drive. */
export function helpFor({ subject, device, allButtons }: Controls, game: Game | undefined): string {
  if (!subject) return "";
  const verb = subject === "vehicle" ? "Drive" : "Move";
  const looks = game?.camera.follow === "free";
  if (device === "touch") return looks ? "Drag to look" : game ? "" : `${verb} with the stick`;
  const pads = padsFor(allButtons);
  const [mover, looker] = device === "gamepad" ? ["Left stick", "Right stick"] : ["WASD", "Mouse, after a click"];
  const buttons = allButtons.map(({ name, key }, i) => `${device === "gamepad" ? pads[i] : labelOf(key)}: ${name}`);
  const items = [`${mover}: ${verb}`, ...(looks ? [`${looker}: Look`] : []), ...buttons];
  // A line breaks only between two items.
  return items.map((item) => item.replaceAll(" ", "\u00a0")).join(" · ");
}
