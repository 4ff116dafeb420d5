import { cline } from "./cline.ts";
import type { TagDialect, TokenDialect, WrittenDialect } from "./dialect.ts";
import { dsml } from "./dsml.ts";
import { glm } from "./glm.ts";
import { hermes } from "./hermes.ts";
import { invoke } from "./invoke.ts";
import { qwenCoder } from "./qwen-coder.ts";
import { deepseek } from "./tokens/deepseek.ts";
import { gemma } from "./tokens/gemma.ts";
import { harmony } from "./tokens/harmony.ts";
import { kimi } from "./tokens/kimi.ts";
import { mistral } from "./tokens/mistral.ts";
import { pythonic } from "./tokens/pythonic.ts";

/** Of two that could read a call, the earlier does. */
const DIALECTS: readonly (WrittenDialect | TagDialect | TokenDialect)[] = [
  cline,
  hermes,
  glm,
  qwenCoder,
  invoke,
  dsml,
  deepseek,
  gemma,
  harmony,
  kimi,
  mistral,
  pythonic,
];

export const WRITTEN_DIALECTS: readonly WrittenDialect[] = DIALECTS.filter(
  (dialect) => "template" in dialect,
);
export const TAG_DIALECTS: readonly TagDialect[] = DIALECTS.filter((dialect) => "open" in dialect);
export const TOKEN_DIALECTS: readonly TokenDialect[] = DIALECTS.filter((dialect) => "opening" in dialect);

export const RESULT_TAGS = WRITTEN_DIALECTS.flatMap(({ resultTag }) => resultTag ?? []);
