// Nothing here is meant to compile. schema-drift.test.ts reads the compiler's complaints.
import * as v from "valibot";
import type { Agree } from "../../../src/agent/schema-drift.ts";
import "../../../src/evals/suite.ts";
import "../../../src/formats/snapshot/snapshot-schema.ts";

declare module "../../../src/agent/message.ts" {
  interface Mistake {
    newInMistake?: string;
  }
}
declare module "../../../src/agent/tool.ts" {
  interface ToolDefinition {
    newInTool?: string;
  }
}
declare module "../../../src/formats/conversation.ts" {
  interface Checkpoint {
    newInCheckpoint?: string;
  }
}
declare module "../../../src/wire/exchange.ts" {
  interface Exchange {
    newInExchange?: string;
  }
}

const shape = v.variant("type", [
  v.object({ type: v.literal("dot"), colour: v.picklist(["red", "blue"]) }),
  v.object({ type: v.literal("line"), length: v.optional(v.number()) }),
]);
const drawing = v.object({ shapes: v.array(shape) });
type Dot = { type: "dot"; colour: "red" | "blue" };
type Line = { type: "line"; length?: number };
type Drawing<Shape> = Agree<{ shapes: Shape[] }, typeof drawing>;

true satisfies Drawing<Dot | Line | { type: "ring" }>;
true satisfies Drawing<Dot>;
true satisfies Drawing<{ type: "dot"; colour: "red" | "blue" | "green" } | Line>;
true satisfies Drawing<(Dot & { length?: number }) | Line>;
true satisfies Drawing<Dot | Required<Line>>;

const either = v.union([v.object({ a: v.string() }), v.object({ b: v.string() })]);
true satisfies Agree<{ a: string; b: string }, typeof either>;
