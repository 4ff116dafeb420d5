import type { DialectName } from "../catalogue.ts";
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

export const WRITTEN_DIALECTS: Record<DialectName, WrittenDialect> = {
  cline,
  hermes,
  "qwen-coder": qwenCoder,
  invoke,
};

export const RESULT_TAGS = Object.values(WRITTEN_DIALECTS).flatMap(({ resultTag }) => resultTag ?? []);

export const TAG_DIALECTS: readonly TagDialect[] = [hermes, glm, qwenCoder, invoke, dsml];

export const TOKEN_DIALECTS: readonly TokenDialect[] = [deepseek, gemma, harmony, kimi, mistral, pythonic];
