// Uses tumble-client/predict. Usage: node predict.mjs URL

import { Client } from "tumble-client";
import { Predictor } from "tumble-client/predict";
import type { EventStatus, ModuleSource, PredictedEvent, PredictorOptions } from "tumble-client/predict";
import { args, check, near, until } from "./check.mjs";

const client = await Client.connect(args[0]);
const module: ModuleSource | undefined = undefined;
const options: PredictorOptions = { module, smoothingSeconds: 0.2, snapDistance: 3, maxBodies: 32, radius: 0 };
const predictor = new Predictor(client, options);
await predictor.ready;
check(predictor.problem === "");
const world = await client.join("main");
const car = world.find("car");
check(car);
predictor.setRadius(35);

// A late press is withdrawn, or comes unpredicted, so it dashes until a prediction is confirmed.
const statuses = new Map<number, EventStatus>();
const some = (status: EventStatus): boolean => [...statuses.values()].includes(status);
await until(() => {
  client.setInput({ move: [1, 0, 0], pressed: some("predicted") ? 0 : 1, axes: [0.5] });
  predictor.update(performance.now());
  const events: readonly PredictedEvent[] = predictor.events;
  for (const { status, id, event } of events) {
    if (!("name" in event) || event.name !== "dash") continue;
    check(statuses.get(id) === (status === "confirmed" || status === "withdrawn" ? "predicted" : undefined));
    statuses.set(id, status);
  }
  const { body } = predictor;
  const walks = body && near(predictor.state(body).velocity[0], 2) && predictor.correction(body) !== undefined;
  return walks && some("confirmed") && predictor.predicts(car);
});
check(predictor.body?.tag === "runner" && predictor.memory.get("lean") === 0.5);
check(near(predictor.vehicle(car)?.wheels[0].travel, 0.1)); // Each spring bears 300 kg.
predictor.close();
client.close();
