// Heist: a roofless bank in a yard. Red starts in the west, at -X. The bots' plan of it is in heist/routes.lua.
import { bankHalf, vault } from "./heist/bank.js";
import { props } from "./heist/props.js";
import { terrace, yard, yardHalf } from "./heist/yard.js";
import { group, marker, type Files, type Part } from "./kit/parts.js";

const sides = [
  { side: "West", team: "red", color: "#d94444", turn: 0 },
  { side: "East", team: "blue", color: "#3584dd", turn: 180 },
];

/** The east is the west turned half round, so neither team has the better side. */
function halves(half: (side: (typeof sides)[number]) => Part[]): Part[] {
  return sides.map((side) => group(side.side, half(side), { rotation: [0, side.turn, 0] }));
}

/** Each is about 16 m from the front door. */
const hideouts = [[-24.5, -11], [-24.5, 11], [-17.5, -14.5], [-17.5, 14.5]] as const;

export default {
  "heist/bank.glb": [
    ...yard,
    ...vault,
    ...terrace,
    ...halves(({ side, team, color }) => [...bankHalf(side, color), ...yardHalf(team, color)]),
  ],
  "heist/hideouts.glb": halves(({ team }) =>
    hideouts.map(([x, z]) => marker("Hideout", [x, 0, z], { extras: { tag: `${team} hideout` } }))),
  "heist/props.glb": props,
} satisfies Files;
