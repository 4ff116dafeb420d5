import type { ToolDefinition } from "../../agent/tool.ts";
import { gravestFirst } from "../severity.ts";
import type { AuditFinding } from "./finding.ts";
import type { AuditRule } from "./rule.ts";
import { duplicateName } from "./rules/duplicate-name.ts";
import { falseReadOnly } from "./rules/false-read-only.ts";
import { hiddenInstruction } from "./rules/hidden-instruction.ts";
import { invalidSchema } from "./rules/invalid-schema.ts";
import { invisibleCharacters } from "./rules/invisible-characters.ts";
import { missingDescription } from "./rules/missing-description.ts";
import { outsizedDefinition } from "./rules/outsized-definition.ts";
import { proseChoices } from "./rules/prose-choices.ts";
import { refusedName } from "./rules/refused-name.ts";
import { refusedSchema } from "./rules/refused-schema.ts";
import { similarDescriptions } from "./rules/similar-descriptions.ts";
import { similarNames } from "./rules/similar-names.ts";
import { undescribedParameter } from "./rules/undescribed-parameter.ts";
import { unknownMention } from "./rules/unknown-mention.ts";
import { unknownRequired } from "./rules/unknown-required.ts";
import { untypedParameter } from "./rules/untyped-parameter.ts";
import { vagueDescription } from "./rules/vague-description.ts";
import { subjectOf } from "./subject.ts";

export type { AuditFinding };

export const AUDIT_RULES: Record<string, AuditRule> = {
  "hidden-instruction": hiddenInstruction,
  "invisible-characters": invisibleCharacters,
  "false-read-only": falseReadOnly,
  "unknown-required": unknownRequired,
  "invalid-schema": invalidSchema,
  "duplicate-name": duplicateName,
  "missing-description": missingDescription,
  "vague-description": vagueDescription,
  "unknown-mention": unknownMention,
  "untyped-parameter": untypedParameter,
  "undescribed-parameter": undescribedParameter,
  "prose-choices": proseChoices,
  "similar-names": similarNames,
  "similar-descriptions": similarDescriptions,
  "outsized-definition": outsizedDefinition,
  "refused-name": refusedName,
  "refused-schema": refusedSchema,
};

/** What is wrong with a list of definitions, the gravest first. It needs no model, and a sound list gives nothing. */
export function auditTools(tools: readonly ToolDefinition[]): AuditFinding[] {
  const subjects = tools.map(subjectOf);
  const checks = Object.entries(AUDIT_RULES).map(([rule, prepare]) => ({ rule, check: prepare(subjects) }));
  const findings = subjects.flatMap((subject) => {
    const { name: tool, server } = subject.definition;
    return checks.flatMap(({ rule, check }) =>
      [check(subject) ?? []].flat().map((fault) => ({ rule, tool, ...(server && { server }), ...fault })),
    );
  });
  return gravestFirst(findings);
}
