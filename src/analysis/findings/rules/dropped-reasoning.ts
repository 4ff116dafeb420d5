import { modelView } from "../../../agent/compaction.ts";
import { partsOf } from "../../../agent/message.ts";
import { say } from "../../../agent/say.ts";
import { isMadeBy, pairedHistory } from "../../../protocols/paired-history.ts";
import { quote } from "../evidence.ts";
import type { Rule } from "../finding.ts";

export const droppedReasoning: Rule = ({ history, message: { turn }, sent }) => {
  if (!turn || !sent) return [];
  const signed = pairedHistory(modelView(history, turn.compaction)).flatMap((entry) =>
    entry.role === "assistant" && entry.message.turn?.verbatim?.hasReasoning ? entry.message : [],
  );
  const returned = sent.messages.filter(({ blocks }) =>
    blocks.some((block) => block.kind === "reasoning" && block.signed),
  );
  const count = signed.length - returned.length;
  const [first] = signed;
  if (count <= 0 || !first) return [];
  const foreign = signed.filter((message) => !isMadeBy(message, turn.model));
  const text = partsOf(foreign[0] ?? first, "reasoning")[0]?.text;
  return [
    {
      severity: "note",
      standing: true,
      title: say`Earlier reasoning was left out`,
      explanation:
        foreign.length >= count
          ? say`Replies whose reasoning the model did not get: ${count}. Another model made it, and only that model can read it.`
          : say`Replies whose reasoning the model did not get: ${count}. It is valid only after exactly what preceded it, and since then the API, the protocol, the prompt, the tools or an earlier message has changed.`,
      evidence: quote("reasoning", text ?? say`(encrypted)`),
      fixes: [],
    },
  ];
};
