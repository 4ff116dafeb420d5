/**
 * A text area turns every line ending into "\n". This gives the lines before and after the edit their own
 * back, and the edited ones the ending that most of the original has.
 */
export function withLineEndings(typed: string, original: string): string {
  if (!original.includes("\r")) return typed;
  const own = original.split(/(?<=\n|\r(?!\n))/);
  const lines = typed.split(/(?<=\n)/);
  const isKept = (at: number) => own.at(at)?.replace(/\r\n?$/, "\n") === lines.at(at);
  const most = Math.min(own.length, lines.length);
  let head = 0;
  while (head < most && isKept(head)) head++;
  let tail = 0;
  while (head + tail < most && isKept(-1 - tail)) tail++;
  const count = (ending: string) => own.filter((line) => line.endsWith(ending)).length;
  const usual = count("\r\n") * 2 >= Math.max(1, count("\n")) ? "\r\n" : "\n";
  const edited = lines.slice(head, lines.length - tail).map((line) => line.replace(/\r?\n$/, usual));
  return [...own.slice(0, head), ...edited, ...own.slice(own.length - tail)].join("");
}
