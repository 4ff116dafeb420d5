import type { Settings } from "../../agent/settings.ts";
import type { Variant } from "../../evals/run-trial.ts";
import { formatOf, notableDialect, otherProtocol } from "../../protocols/catalogue.ts";
import { changesWords } from "../../worker/client.ts";
import { formatName, modelName } from "../chat/names.ts";
import { t } from "../i18n/index.ts";

export const MAX_VARIANTS = 4;

export function letterOf(index: number): string {
  return "ABCD".charAt(index);
}

/** The usual question: these settings under each protocol, their own first. */
export function bothProtocols({
  model,
  protocol,
  dialect,
  systemPrompt,
  xmlTemplate,
  strict,
  constrainCalls,
  sampling,
  tools,
}: Settings): Variant[] {
  const own = {
    model,
    protocol,
    dialect,
    systemPrompt,
    xmlTemplate,
    strict,
    constrainCalls,
    sampling,
    tools,
  };
  return [own, { ...own, protocol: otherProtocol(protocol) }];
}

/** A stored variant has lost the keys without a value, by which it unsets the conversation's own. */
export function withUnsetKeys(stored: Variant): Variant {
  return {
    dialect: undefined,
    xmlTemplate: undefined,
    strict: undefined,
    constrainCalls: undefined,
    ...stored,
  };
}

function apiOf({ model }: Variant): string | undefined {
  return model?.kind === "endpoint" ? model.api : undefined;
}

function wordings({ tools = {} }: Variant): unknown[] {
  return Object.entries(tools).flatMap(([key, { enabled: _enabled, ...wording }]) =>
    changesWords(wording) ? { key, wording } : [],
  );
}

/** A variant's letter, and what sets it apart from the others. */
export function labelOf(variants: readonly Variant[], index: number): string {
  const variant = variants[index]!;
  const isUnlike = (other: Variant, read: (it: Variant) => unknown) =>
    JSON.stringify(read(other)) !== JSON.stringify(read(variant));
  const varies = (read: (it: Variant) => unknown) => variants.some((other) => isUnlike(other, read));
  const changed = (read: (it: Variant) => unknown) => isUnlike(variants[0]!, read);
  const traits = [
    varies((it) => ({ ...it.model, api: undefined })) && variant.model && modelName(variant.model),
    varies(apiOf) && apiOf(variant),
    varies(formatOf) && formatName(variant, variants.some(notableDialect)),
    changed((it) => [it.systemPrompt || "", it.xmlTemplate || ""]) && t`other prompt`,
    changed(wordings) && t`reworded`,
    changed((it) => it.sampling) && t`other sampling`,
    varies((it) => it.strict) && variant.strict && t`Strict`,
    varies((it) => it.constrainCalls) && (variant.constrainCalls ? t`grammar` : t`no grammar`),
  ];
  return [letterOf(index), ...traits.filter(Boolean)].join(" · ");
}
