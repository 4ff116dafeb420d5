import * as v from "valibot";
import { say } from "../agent/say.ts";
import written from "./starter-suite.json" with { type: "json" };
import { suiteSchema, type Suite } from "./suite.ts";

export const STARTER_SUITE: Suite = v.parse(suiteSchema, {
  ...written,
  name: say`Starter suite`,
  description: say`Model-labelled cases in English and Chinese: one call, a choice of tools, parallel calls, nested arguments, no call and two steps.`,
});
