import type { AuditFinding } from "../analysis/audit/index.ts";
import { short } from "../analysis/audit/rule.ts";
import { SEVERITIES } from "../analysis/severity.ts";
import { plainLine } from "./terminal.ts";

const INDENT = " ".repeat(11);

/** Each `message` ends with its remedy, for programs that show nothing else. */
export function lintJson(findings: AuditFinding[]): string {
  const json = JSON.stringify({
    findings: findings.map((finding) => ({ ...finding, message: `${finding.message} ${finding.remedy}` })),
  });
  const escape = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  // JSON escapes only the first 32 of the characters that steer a terminal.
  return `${json.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, escape)}\n`;
}

/** By tool, the one with the gravest finding first. */
export function lintReport(findings: AuditFinding[], toolCount: number): string {
  const byTool = new Map<string, string[]>();
  for (const finding of findings) {
    if (!byTool.has(finding.tool)) byTool.set(finding.tool, []);
    byTool.get(finding.tool)!.push(...linesOf(finding));
  }
  const tally = SEVERITIES.map(
    (name) => [findings.filter(({ severity }) => severity === name).length, name] as const,
  )
    .filter(([count]) => count > 0)
    .map(([count, name]) => counted(count, name));
  const lines = [
    ...[...byTool].flatMap(([tool, found]) => [short(tool), ...found, ""]),
    `${tally.join(", ") || "No findings"} in ${counted(toolCount, "tool")}.`,
  ];
  return `${lines.map(plainLine).join("\n")}\n`;
}

function linesOf({ rule, severity, message, remedy, at }: AuditFinding): string[] {
  const excerpt =
    at && `${at.text.slice(0, at.start)}»${at.text.slice(at.start, at.end)}«${at.text.slice(at.end)}`;
  return [
    `  ${severity.padEnd(INDENT.length - 2)}${message} [${rule}]`,
    ...(at?.text.trim() ? [`${INDENT}${at.path}: ${excerpt?.replace(/\s+/g, " ")}`] : []),
    INDENT + remedy,
  ];
}

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
