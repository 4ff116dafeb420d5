import type { ToolDefinition } from "../../agent/tool.ts";
import { type AuditFinding, gravestFirst } from "./finding.ts";
import type { AuditRule } from "./rule.ts";
import { missingDescription } from "./rules/missing-description.ts";
import { unknownRequired } from "./rules/unknown-required.ts";
import { subjectOf } from "./subject.ts";

export type { AuditFinding };

export const AUDIT_RULES: Record<string, AuditRule> = {
  "unknown-required": unknownRequired,
  "missing-description": missingDescription,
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
