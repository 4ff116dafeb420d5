import * as v from "valibot";
import written from "./starter-suite.json" with { type: "json" };
import { suiteSchema, type Suite } from "./suite.ts";

export const STARTER_SUITE: Suite = v.parse(suiteSchema, written);
