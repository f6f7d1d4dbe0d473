import { Color, IcosahedronGeometry, Matrix4, Vector3 } from "three";
import type { Body } from "tumble-client";

import type { Effect } from "../game/description.js";
import type { Batches } from "./batches.js";
import { cone, cylinder, rodBetween, sphereAt, vector, type Model } from "./shapes.js";

const capacity = 128;
const hot = new Color("#fff6d0");
const puff: Model = { key: "puff", material: "glow", make: () => new IcosahedronGeometry(1, 2) };

/** Draws a model, by a transform from the effect's own frame. `heat`, from 0 to 1, whitens the effect's colour. */
type Brush = (model: Model, matrix: Matrix4, heat: number) => void;

interface Kind {
  size: number;
  seconds: number;
  color: string;
  /** `age` goes from 0 to 1. */
  draw(brush: Brush, age: number, from: Vector3, to: Vector3, size: number): void;
}

/** Directions that are spread evenly over a sphere, on a Fibonacci spiral. */
const spray = Array.from({ length: 24 }, (_, i) =>
  new Vector3().setFromSphericalCoords(1, Math.acos((i - 11.5) / 12), 2.4 * i),
);

function drawSparks(brush: Brush, age: number, from: Vector3, _: Vector3, size: number): void {
  spray.forEach((direction, i) => {
    const centre = from.clone().addScaledVector(direction, size * (1 - (1 - age) ** 3) * (0.6 + 0.1 * (i % 5)));
    brush(puff, sphereAt(centre.setY(centre.y - 0.3 * size * age ** 2), 0.05 * size * (1 - age)), (i % 3) / 4);
  });
}

const kinds: Record<Effect["type"], Kind> = {
  flame: {
    size: 1.5, seconds: 0.2, color: "#ff8a1e",
    draw(brush, age, from, _, size) {
      const length = size * (1 - age ** 3) * (0.85 + 0.3 * Math.random());
      for (const [share, heat] of [[1, 0], [0.55, 0.9]]) {
        brush(cone, rodBetween(from.clone().setZ(from.z + share * length), from, 0.16 * share * size), heat);
      }
    },
  },
  tracer: {
    size: 0.05, seconds: 0.25, color: "#ffe27a",
    draw(brush, age, from, to, size) {
      brush(cylinder, rodBetween(from.clone().lerp(to, age ** 2), to, (size / 2) * (1 - age / 2)), 0.2);
      brush(puff, sphereAt(to, 3 * size * (1 - age)), 0.7);
    },
  },
  blast: {
    size: 3, seconds: 0.6, color: "#ff7a1e",
    draw(brush, age, from, to, size) {
      const radius = size * Math.min(4 * age + 0.2, 1) * (1 - age ** 3);
      for (let i = 0; i < spray.length; i += 2) {
        const centre = from.clone().addScaledVector(spray[i], 0.5 * radius);
        brush(puff, sphereAt(centre, (0.3 + 0.05 * (i % 3)) * radius), 0.1 * (i % 3) * (1 - age));
      }
      brush(puff, sphereAt(from, 0.6 * radius * (1 - age)), 1);
      drawSparks(brush, age, from, to, 1.3 * size);
    },
  },
  sparks: { size: 2, seconds: 0.8, color: "#ffd60a", draw: drawSparks },
};

/** Short-lived flames, tracers, blasts and sparks. */
export class Effects {
  private live: { name: string; effect: Effect; body?: Body; born: number }[] = [];

  /** With a body, the effect's places are in that body's frame. A flame replaces its body's last of that name. */
  add(name: string, effect: Effect, body?: Body): void {
    const renews = body !== undefined && effect.type === "flame";
    const others = this.live.filter((one) => !(renews && one.body === body && one.name === name));
    this.live = [...others.slice(1 - capacity), { name, effect, body, born: performance.now() }];
  }

  clear(): void {
    this.live = [];
  }

  /** Returns whether any were drawn. */
  draw(batches: Batches, frameOf: (body: Body) => Matrix4): boolean {
    const now = performance.now();
    this.live = this.live.filter(({ effect, body, born }) => {
      const kind = kinds[effect.type];
      const age = (now - born) / 1000 / (effect.seconds ?? kind.seconds);
      if (age >= 1) return false;
      const frame = body ? frameOf(body) : new Matrix4();
      const colour = new Color(effect.color ?? kind.color);
      const brush: Brush = (model, matrix, heat) =>
        batches.of(model, "glow").add(matrix.premultiply(frame), colour.clone().lerp(hot, heat));
      kind.draw(brush, age, vector(effect.position), vector(effect.to), effect.size ?? kind.size);
      return true;
    });
    return this.live.length > 0;
  }
}
