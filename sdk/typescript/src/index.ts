export type { Body, BodyState, DrawnWheel, Pose, Quat, Vec3 } from "./body.js";
export { Client, type ClientEvents, type ClientOptions, type JoinOptions } from "./client.js";
export type { Status } from "./connection.js";
export { ConnectionError, RefusedError } from "./errors.js";
export type { Input } from "./input.js";
export type { Memory } from "./memory.js";
export type { ControlEvent, Replica, ReplicaEvents, WorldEvent } from "./replica.js";
export type { Received, Sent } from "./wire/messages.js";
