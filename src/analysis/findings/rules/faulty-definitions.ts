import { say } from "../../../agent/say.ts";
import { findTool, type ToolDefinition, toolKey } from "../../../agent/tool.ts";
import { type AuditFinding, auditTools } from "../../audit/index.ts";
import { offeredTools } from "../../offered-tools.ts";
import type { Observation, Rule } from "../finding.ts";
import { OPEN_TOOLS, reword, withhold } from "../fixes.ts";

const MOST_DETAILS = 50;

/** Many turns share one list of tools. */
const audits = new WeakMap<ToolDefinition[], AuditFinding[]>();

/** The audit's errors and warnings as one finding, so that they do not crowd out what happened in the turn. */
export const faultyDefinitions: Rule = (turn) => {
  const tools = offeredTools(turn);
  if (!audits.has(tools)) audits.set(tools, auditTools(tools));
  const withheld = new Set(turn.setup?.withheld?.map(({ name }) => name));
  const faults = audits.get(tools)!.filter((finding) => concernsTheTurn(finding, withheld));
  if (faults.length === 0) return [];
  const details = faults.slice(0, MOST_DETAILS).map((fault) => detailOf(fault, tools));
  return {
    severity: "warning",
    standing: true,
    aboutDefinitions: true,
    title:
      faults.length === 1
        ? say`1 problem in the tool definitions`
        : say`${faults.length} problems in the tool definitions`,
    explanation:
      faults.length > MOST_DETAILS
        ? say`These are the gravest ${MOST_DETAILS}. A server's page lists all of its own.`
        : say`A model reads the definitions with every request.`,
    evidence: details[0]!.evidence,
    fixes: [OPEN_TOOLS],
    details,
  };
};

function concernsTheTurn({ rule, severity, at }: AuditFinding, withheld: ReadonlySet<string>): boolean {
  // A tool that is switched off still exists.
  if (rule === "unknown-mention" && at && withheld.has(at.text.slice(at.start, at.end))) return false;
  // `renamedTool` tells what became of a refused name.
  return severity !== "note" && rule !== "refused-name";
}

function detailOf(fault: AuditFinding, tools: ToolDefinition[]): Observation {
  const tool = findTool(tools, { toolName: fault.tool, server: fault.server })!;
  const { path, text, start, end } = fault.at ?? { path: "name", text: tool.name, start: 0, end: 0 };
  const canBeReworded = path === "description" || fault.rule === "similar-names";
  return {
    severity: fault.severity,
    subject: toolKey(tool),
    title: fault.message,
    explanation: fault.remedy,
    evidence: {
      source: "definition",
      before: `${path}: ${text.slice(0, start)}`,
      marked: text.slice(start, end) || '""',
      after: text.slice(end),
    },
    fixes: [...(canBeReworded ? [reword(tool)] : []), withhold(tool)],
  };
}
