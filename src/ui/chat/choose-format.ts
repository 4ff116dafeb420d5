import type { CallFormat, Settings } from "../../agent/settings.ts";
import { templateIn } from "../../protocols/catalogue.ts";
import { t } from "../i18n/index.ts";
import { changeWithUndo } from "../settings/replace-settings.ts";
import { changeSettings, settings } from "../state/conversation.ts";

type Worded = Pick<Settings, "dialect" | "xmlTemplate">;

/** The change that gives some settings or a variant this format. Function calling keeps the dialect for later. */
export function withFormat(
  before: Worded,
  { protocol, dialect = before.dialect }: CallFormat,
): CallFormat & Worded {
  return { protocol, dialect, xmlTemplate: templateIn(before, dialect) };
}

export function templateSetAside(): string {
  return t`Your XML template was written for another dialect, so this one uses its own.`;
}

/** Gives the open conversation a format, from its next request on. */
export function chooseFormat(format: CallFormat): void {
  const change = withFormat(settings(), format);
  if (change.xmlTemplate === settings().xmlTemplate) void changeSettings(change);
  else changeWithUndo(change, templateSetAside());
}
