/** Passes an event stream on, without the data of the events that `keeps` refuses. Their ids still pass. */
export function filterEvents(keeps: (data: string) => boolean): TransformStream<string, Uint8Array> {
  // Node's TextEncoderStream takes seconds for a large event.
  const encoder = new TextEncoder();
  let unfinished = "";
  let endedInReturn = false;
  let data: string[] = [];

  function pass(line: string): string {
    if (line.startsWith("data:")) return (data.push(line), "");
    if (line) return `${line}\n`;
    const lines = data;
    data = [];
    const isKept = keeps(lines.map((held) => held.slice("data:".length)).join("\n"));
    return isKept ? [...lines, "\n"].join("\n") : "\n";
  }

  return new TransformStream({
    transform(chunk, output) {
      const [first = "", ...others] = (endedInReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
      endedInReturn = chunk.endsWith("\r");
      const lines = [unfinished + first, ...others];
      unfinished = lines.pop() ?? "";
      output.enqueue(encoder.encode(lines.map(pass).join("")));
    },
  });
}
