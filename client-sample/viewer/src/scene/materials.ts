import { Color, DoubleSide, MeshBasicMaterial, MeshStandardMaterial } from "three";
import type { Material, MeshStandardMaterialParameters } from "three";
import type { Body } from "tumble-client";

export const backdrop = new Color("#141c30");

const scenery = new Color("#6b799e");
const sensor = new Color("#52f0c4");
const machinery = new Color("#8f9fc4");
/** The server's bodies are pale, so that the players' stand out. */
const pale = ["#f3e7d3", "#ecc9a0", "#b7cde8", "#e3ae9b", "#b5d8cb"].map((hex) => new Color(hex));
const vivid = ["#ff9f1c", "#12b5f5", "#ff4f79", "#35d07f", "#9b6bff", "#ffd60a", "#ff5a36", "#11d3c8", "#f25fe0"].map(
  (hex) => new Color(hex),
);

export interface Paint {
  colour: Color;
  cover: "solid" | "glass" | "none";
}

const paints = new WeakMap<Body, { data: string; paint?: Paint }>();

function readPaint(data: string): Paint | undefined {
  const [, rgb, alpha = "ff"] = /^(#[\da-f]{6})([\da-f]{2})?$/.exec(data.toLowerCase()) ?? [];
  const cover = alpha === "ff" ? "solid" : alpha === "00" ? "none" : "glass";
  return rgb ? { colour: new Color(rgb), cover } : undefined;
}

/** A body whose data is "#rrggbb" or "#rrggbbaa" is drawn in that colour. Only the server's bodies may be hidden. */
export function paintOf(body: Body): Paint | undefined {
  if (!body.data) return undefined;
  if (paints.get(body)?.data !== body.data) paints.set(body, { data: body.data, paint: readPaint(body.data) });
  const { paint } = paints.get(body)!;
  return paint?.cover === "none" && body.owner !== 0n ? undefined : paint;
}

/** The protocol gives the ids above this to the bots that rules add. See docs/protocol.md. */
const botIdBase = 9_000_000_000_000_000n;

/** Bots take the colours from the other end, so that the first few differ from the first few people. */
function playerColour(player: bigint): Color {
  const turn = (count: bigint): number => Number(count % BigInt(vivid.length));
  return vivid.at(player > botIdBase ? -turn(player - botIdBase) : turn(player))!;
}

/** A body's colour, which is the same in every viewer. */
export function colourOf(body: Body): Color {
  const paint = paintOf(body);
  if (paint) return paint.colour;
  if (body.trigger) return sensor;
  if (body.owner !== 0n) return playerColour(body.owner);
  if (body.motion === "static") return scenery;
  if (body.motion === "kinematic" && !body.character) return machinery;
  return pale[(Math.imul(Number(body.id & 0xffffffffn) + 1, 0x9e3779b1) >>> 16) % pale.length];
}

/** Lines of GLSL, by the chunk of three.js's own shader that they follow. */
type Snippets = Record<string, string>;

function customised(parameters: MeshStandardMaterialParameters, vertex: Snippets, fragment: Snippets): Material {
  const insert = (shader: string, snippets: Snippets): string =>
    Object.entries(snippets).reduce(
      (text, [chunk, lines]) => text.replace(`#include <${chunk}>`, `$&\n${lines}`),
      `varying vec3 vPlace;\n${shader}`,
    );
  const material = new MeshStandardMaterial({ roughness: 0.55, ...parameters });
  material.customProgramCacheKey = () => JSON.stringify([vertex, fragment]);
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = insert(shader.vertexShader, vertex);
    shader.fragmentShader = insert(shader.fragmentShader, fragment);
  };
  return material;
}

const keepPlace = { begin_vertex: "vPlace = position;" };

/** Rounds a box's edges by the same radius along each axis, however its instance is scaled. */
const bevel = {
  beginnormal_vertex: `
    vec3 size = vec3(length(instanceMatrix[0].xyz), length(instanceMatrix[1].xyz), length(instanceMatrix[2].xyz));
    objectNormal *= size;`,
  begin_vertex: `
    float radius = min(0.12 * min(size.x, min(size.y, size.z)), 0.06);
    transformed += (normal - position) * radius / size;`,
};

/** Shows that a round thing is turning. */
const stripe = {
  color_fragment: `
    float edge = fwidth(vPlace.x);
    diffuseColor.rgb *= 0.55 + 0.45 * smoothstep(0.13 - edge, 0.13 + edge, abs(vPlace.x));`,
};

/** A line each metre and a stronger one each five, which fade where they would crowd. */
const grid = `
  vec2 metres = vPlace.xy;
  vec2 width = fwidth(metres);
  vec2 fine = abs(fract(metres - 0.5) - 0.5) / width;
  vec2 coarse = abs(fract(metres / 5.0 - 0.5) - 0.5) * 5.0 / width;
  float crowding = max(width.x, width.y);
  float lines = max(0.4 * (1.0 - min(min(fine.x, fine.y), 1.0)) * (1.0 - smoothstep(0.05, 0.3, crowding)),
                    (1.0 - min(min(coarse.x, coarse.y), 1.0)) * (1.0 - smoothstep(0.3, 1.5, crowding)));`;

const liquid = { transparent: true, depthWrite: false, side: DoubleSide, polygonOffset: true, polygonOffsetUnits: -4 };
const keepWorldPlace = { begin_vertex: "vPlace = (instanceMatrix * vec4(position, 1.0)).xyz;" };

/** Faint wavy bands, which show where the surface is, and fade where they would crowd. */
const ripples = {
  color_fragment: `
    float wave = 4.0 * vPlace.z + 1.2 * sin(1.7 * vPlace.x) + 0.8 * sin(0.9 * vPlace.x + 1.3 * vPlace.z);
    diffuseColor.rgb *= 1.0 + 0.45 * smoothstep(0.6, 1.0, sin(wave)) * (1.0 - smoothstep(0.5, 1.5, fwidth(wave)));`,
};

export const materials = {
  smooth: customised({}, {}, {}),
  bevelled: customised({}, bevel, {}),
  striped: customised({ roughness: 0.35 }, keepPlace, stripe),
  sheet: customised({ roughness: 0.9, flatShading: true, side: DoubleSide }, {}, {}),
  glass: customised({ transparent: true, opacity: 0.22, depthWrite: false, side: DoubleSide }, {}, {}),
  glow: new MeshBasicMaterial({ transparent: true, opacity: 0.7, depthWrite: false, toneMapped: false }),
  /** It is drawn in front of any wall that it lies against. */
  water: customised({ ...liquid, opacity: 0.2 }, {}, {}),
  surface: customised({ ...liquid, opacity: 0.4, roughness: 0.3 }, keepWorldPlace, ripples),
  ground: customised({ color: "#38456a", roughness: 1 }, keepPlace, {
    color_fragment: `${grid} diffuseColor.rgb *= 1.0 + 0.9 * lines;`,
  }),
  /** It fades upward from the foot, where its y is 0, so that it hides nothing. */
  wall: customised({ color: "#7fa6ff", transparent: true, depthWrite: false, side: DoubleSide }, keepPlace, {
    color_fragment: `${grid} diffuseColor.a = (0.2 + 0.4 * lines) * exp(-0.7 * abs(vPlace.y));`,
  }),
};

export type MaterialName = keyof typeof materials;
