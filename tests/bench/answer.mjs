export const DELTA_LENGTH = 4;

/** The answer's last word, by which a page is seen to have shown it all. One delta long, so never split. */
export const LAST_WORD = "OVER";

const SENTENCE = "A request is **rendered** from the history, and each `reply` is parsed back into it. ";
const codeLine = (index) =>
  `  const total${index} = items.reduce((sum, item) => sum + item.size, ${index});\n`;
const tableRow = (index) => `| row ${index} | ${index * 7} ms | a *short* remark |\n`;
const TABLE_HEAD = "| Name | Time | Remark |\n| --- | ---: | --- |\n";
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

const SHAPES = {
  mixed: {
    piece: (index) =>
      `## Section ${index}\n\n${SENTENCE.repeat(4)}\n\n${times(4, (at) => `- Item ${at} of a list, with _emphasis_\n`)}\n` +
      `\`\`\`js\n${times(5, codeLine)}\`\`\`\n\n${TABLE_HEAD}${times(4, tableRow)}\n`,
  },
  code: { head: "```js\n", piece: codeLine, tail: "```\n" },
  table: { head: TABLE_HEAD, piece: tableRow },
  paragraph: { piece: () => SENTENCE },
};

/** Markdown of this many deltas. */
export function answerOf(deltas, shape = "mixed") {
  const { head = "", piece, tail = "" } = SHAPES[shape];
  const end = `${tail}\n\n${LAST_WORD}`;
  let text = head;
  for (let index = 0; text.length + piece(index).length + end.length <= deltas * DELTA_LENGTH; index++)
    text += piece(index);
  return (text + end).padStart(deltas * DELTA_LENGTH, "\n");
}
