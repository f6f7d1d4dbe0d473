export type { PredictedEvent } from "./events.js";
export type { EventStatus } from "./frame.js";
export type { ModuleSource } from "./module.js";
export { Predictor, type PredictorOptions } from "./predictor.js";
