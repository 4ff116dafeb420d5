import { FailureError } from "../../agent/failure.ts";
import { partsOf, type ToolResultPart } from "../../agent/message.ts";
import { outputText } from "../../agent/model-text.ts";
import { say } from "../../agent/say.ts";
import type { Settings } from "../../agent/settings.ts";
import { settingKey, toolKey } from "../../agent/tool.ts";
import { offeredTools } from "../../analysis/offered-tools.ts";
import { replyText, type TurnRecord, writtenInput } from "../../analysis/turn-record.ts";
import { callStarters } from "../../models/by-hand/call-starters.ts";
import { createHandModel } from "../../models/by-hand/hand-model.ts";
import type { HandReply } from "../../models/by-hand/hand-reply.ts";
import { callsInText, formatOf } from "../../protocols/catalogue.ts";
import { toolAliases } from "../../protocols/tool-names.ts";
import { editMessage } from "../conversations/branching.ts";
import type { Host } from "../host.ts";
import runsFeature from "../runs/feature.ts";
import { planTurn, requireModel } from "../runs/plan-turn.ts";
import { patchSettings } from "./patch-settings.ts";
import type { Resend, ResendPreview } from "./resend/views.ts";
import { sampleReplies } from "./sample-replies.ts";
import { renderRequest, type TurnReader } from "./turn-reader.ts";
import type { Editables, Place } from "./views.ts";

type ToolName = { name: string; server?: string };
type Insistence = "force" | "only";

const loadPreview = () => import("./resend/preview.ts");

/** Ways to run a turn again. Each makes a branch, and the original stays. */
export function tryAgainApi(host: Host, readerOf: (conversationId: string) => Promise<TurnReader>) {
  const runs = host.feature(runsFeature);

  async function open({ conversationId, messageId }: Place) {
    const reader = await readerOf(conversationId);
    const { conversation } = reader;
    const rerun = (request: Parameters<typeof runs.rerun>[2]) =>
      runs.rerun(conversationId, messageId, request);
    return {
      reader,
      conversation,
      rerun,
      record: reader.stored(messageId),
      settings: conversation.header.settings,
    };
  }

  /** The settings with which `insist` runs the turn. */
  async function insistence(place: Place, tool: ToolName, how: Insistence): Promise<Partial<Settings>> {
    const { conversation, record, settings } = await open(place);
    const { available } = await planTurn(host, conversation.toolScope(), {
      history: record.history,
      turnId: place.messageId,
      standIn: createHandModel(() => Promise.resolve(undefined)),
    });
    const keys = available.map((entry) => settingKey(entry.tool));
    const entry = available.find((candidate) => toolKey(candidate.tool) === toolKey(tool));
    if (!entry) {
      throw new FailureError({
        code: "tool-gone",
        message: say`The tool ${toolKey(tool)} is no longer available.`,
        remedy: say`Connect its server, or add the tool again.`,
      });
    }
    if (settings.mode === "plan" && !entry.tool.readOnly) {
      throw new FailureError({
        code: "tool-hidden",
        message: say`Plan mode does not offer ${tool.name}.`,
        remedy: say`Switch to Act mode first.`,
      });
    }
    const off = how === "only" ? keys.map((key) => [key, { enabled: false }] as const) : [];
    return {
      tools: { ...Object.fromEntries(off), [settingKey(entry.tool)]: { enabled: true } },
      toolChoice: how === "force" ? tool : undefined,
    };
  }

  return {
    /** The change stays in the conversation's settings. */
    async rerun(place: Place, patch: Partial<Settings>): Promise<void> {
      const { rerun, settings } = await open(place);
      await rerun({ settings: patchSettings(settings, patch) });
    },

    /** Makes the model call a tool, or leaves it no other. Either holds for one request. */
    async insist(place: Place, tool: ToolName, how: Insistence): Promise<void> {
      const { rerun, settings } = await open(place);
      await rerun({ firstTurn: { settings: patchSettings(settings, await insistence(place, tool, how)) } });
    },

    insistence,

    previewResend: async (resend: Resend) => (await loadPreview()).previewResend(host, resend),
    textToEdit: async (resend: Resend) => (await loadPreview()).textToEdit(host, resend),
    resend: async (resend: Resend, shown: Pick<ResendPreview, "text" | "model" | "endpoint">) =>
      (await import("./resend/send.ts")).sendPreviewed(host, resend, shown),

    /** Resolves when the last sample has ended. The `samples` topic reports on the way. */
    async sampleReplies(place: Place, key: string): Promise<void> {
      const { conversation } = await open(place);
      await sampleReplies(host, conversation, place.messageId, key);
    },

    async editables(place: Place): Promise<Editables> {
      const { record, settings } = await open(place);
      const { request, grammar } = renderRequest({ ...record, history: [] });
      return {
        reply: asHandReply(record),
        inText: callsInText(record.message.turn ?? settings),
        tools: offeredTools(record),
        starters: callStarters(request, grammar),
        results: record.results.map(({ toolCallId, toolName, output, isError }) => ({
          toolCallId,
          toolName,
          isError,
          text: outputText(output),
        })),
      };
    },

    /** The reply is parsed as the model's was, in the turn's format, and its calls run. */
    async editReply(place: Place, reply: HandReply): Promise<void> {
      const { rerun, record, settings } = await open(place);
      const format = formatOf(record.message.turn ?? settings);
      await rerun({
        firstTurn: { settings: format, model: createHandModel(() => Promise.resolve(reply)) },
      });
    },

    async editResult(
      place: Place,
      toolCallId: string,
      edited: { text: string; isError: boolean },
    ): Promise<void> {
      const { reader, conversation, settings } = await open(place);
      requireModel(settings);
      const { branch, index } = reader.locate(place.messageId);
      for (const message of branch.slice(index + 1)) {
        const [result] = partsOf(message, "tool-result");
        if (result?.toolCallId !== toolCallId) continue;
        const { toolName } = result;
        const part: ToolResultPart = {
          type: "tool-result",
          toolCallId,
          toolName,
          output: edited.text,
          isError: edited.isError,
          source: "edited",
        };
        editMessage(conversation, message.id, [part]);
        return runs.api.resume(conversation.id);
      }
      throw new FailureError({
        code: "result-not-found",
        message: say`That call has no result yet.`,
        remedy: say`Wait for the tool to answer, then edit its result.`,
      });
    },
  };
}

/** A turn's reply as the model wrote it, for a person to edit. */
function asHandReply({ message, setup }: TurnRecord): HandReply {
  const aliases = toolAliases(setup?.tools ?? []);
  const inText = callsInText(message.turn) && message.turn?.rawText !== undefined;
  const reasoning = partsOf(message, "reasoning").filter((part) => part.field || !inText);
  return {
    text: replyText(message),
    reasoning: reasoning.map((part) => part.text).join("\n") || undefined,
    calls: (inText ? [] : partsOf(message, "tool-call")).map((call) => ({
      name: aliases.aliasOf({ name: call.toolName, server: call.server }),
      argumentsText: writtenInput(call),
    })),
  };
}
