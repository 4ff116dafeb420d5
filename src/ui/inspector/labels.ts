import { CircleAlert, Info, TriangleAlert } from "lucide";
import type { Category } from "../../analysis/passages.ts";
import type { Price } from "../../analysis/price.ts";
import type { Meaning } from "../../apis/response-reader.ts";
import { t } from "../i18n/index.ts";
import { formatCost, formatCount } from "../kit/format.ts";

export const SEVERITY_TONES = { error: "danger", warning: "warning", note: "neutral" } as const;
export const SEVERITY_ICONS = { error: CircleAlert, warning: TriangleAlert, note: Info };

export function categoryLabel(category: Category): string {
  return {
    system: t`System prompt`,
    protocol: t`Protocol instructions`,
    tool: t`Tool definitions`,
    history: t`History`,
    results: t`Tool results`,
    environment: t`Environment details`,
  }[category];
}

export function meaningLabel(kind: Meaning["kind"]): string {
  return {
    text: t`text`,
    reasoning: t`reasoning`,
    call: t`call`,
    arguments: t`arguments`,
    finish: t`finish`,
    usage: t`usage`,
    error: t`error`,
    done: t`end of stream`,
    comment: t`keep-alive`,
    unreadable: t`not JSON`,
  }[kind];
}

/** Whatever we estimated carries this sign, and nothing else does. */
export function tokenLabel(tokens: number, estimated: boolean): string {
  return (estimated ? "~" : "") + formatCount(tokens);
}

export function priceLabel({ dollars, basis }: Price): string {
  return (basis === "estimated" ? "~" : "") + formatCost(dollars);
}

export function percent(part: number, whole: number): string {
  return `${whole > 0 ? (100 * part) / whole : 0}%`;
}
