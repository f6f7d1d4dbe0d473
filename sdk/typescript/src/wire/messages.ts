import { layout } from "../../generated/layout.js";
import type * as Received from "../../generated/received.js";
import type * as Sent from "../../generated/sent.js";
import { readBuffer } from "./read.js";
import { writeBuffer } from "./write.js";

export type { Received, Sent };

const identifier = "TMBL";

export function encode(message: Sent.Message): Uint8Array {
  return writeBuffer(layout, "Message", identifier, message);
}

export function decode(bytes: Uint8Array): Received.Message {
  if (String.fromCharCode(...bytes.subarray(4, 8)) !== identifier) throw new TypeError("not a Tumble message");
  return readBuffer(layout, "Message", bytes) as Received.Message;
}

/** The tables that also come outside a message. */
interface Roots {
  ControlEvent: Received.ControlEvent;
  DriverReport: Received.DriverReport;
  Event: Received.Event;
  ShapeFile: Received.ShapeFile;
  VehicleState: Received.VehicleState;
}

export function decodeTable<Name extends keyof Roots>(name: Name, bytes: Uint8Array): Roots[Name] {
  return readBuffer(layout, name, bytes) as Roots[Name];
}

export function decodeShape(file: Uint8Array): Received.Shape {
  return decodeTable("ShapeFile", file).shape;
}
