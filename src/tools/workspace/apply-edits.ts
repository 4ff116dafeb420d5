/** The lines between a block's markers. */
type Block = string[];

interface Edit {
  start: number;
  end: number;
  replace: string[];
}

const MAX_EDITS = 100;
const MAX_DIVIDERS = 20;
const FORMAT = "Write each block as:\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE";

// Models also write the markers of later Cline versions: "------- SEARCH" and "+++++++ REPLACE".
const OPENING = /^\s*[<-]{3,} ?SEARCH>?\s*$/;
const DIVIDER = /^\s*={3,}\s*$/;
const CLOSING = /^\s*[>+]{3,} ?REPLACE>?\s*$/;

/** Applies SEARCH/REPLACE blocks in order, all or none. Throws in words for the model. */
export function applyEdits(text: string, diff: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return parseEdits(diff).reduce((current, block, index) => {
    const { start, end, replace } = readBlock(current, block, newline, `SEARCH block ${index + 1}`);
    const deletesLines =
      replace.length === 0 &&
      (start === 0 || current[start - 1] === "\n") &&
      current.startsWith(newline, end);
    return (
      current.slice(0, start) +
      replace.join(newline) +
      current.slice(deletesLines ? end + newline.length : end)
    );
  }, text);
}

function parseEdits(diff: string): Block[] {
  const edits: Block[] = [];
  let block: string[] | undefined;
  for (const line of diff.split(/\r?\n/)) {
    if (OPENING.test(line)) {
      if (block) break;
      block = [];
    } else if (block && CLOSING.test(line)) {
      edits.push(block);
      block = undefined;
    } else block?.push(line);
  }
  if (block) throw new Error(`Block ${edits.length + 1} has no REPLACE line. ${FORMAT}`);
  if (edits.length === 0) throw new Error(`The diff holds no block. ${FORMAT}`);
  if (edits.length > MAX_EDITS)
    throw new Error(`The diff has more than ${MAX_EDITS} blocks. Use write_to_file.`);
  return edits;
}

/**
 * Headings and merge conflicts hold lines of "=" too, so a block may have several that could be its divider.
 * A line of exactly seven is preferred, and of those the last before which the file has all the lines.
 */
function readBlock(text: string, block: Block, newline: string, label: string): Edit {
  const linesLike = (divider: RegExp) => block.flatMap((line, at) => (divider.test(line) ? [at] : []));
  const exact = linesLike(/^\s*={7}\s*$/);
  const dividers = exact.length > 0 ? exact : linesLike(DIVIDER);
  if (dividers.length === 0) throw new Error(`A block has no ======= line. ${FORMAT}`);
  if (dividers.length > MAX_DIVIDERS)
    throw new Error(`${label} has too many ======= lines. Use write_to_file.`);
  for (const at of dividers.toReversed()) {
    const found = locate(text, block.slice(0, at), newline, label);
    if (found) return { start: found[0], end: found[1], replace: block.slice(at + 1) };
  }
  throw new Error(`${label} matches nothing. Read the file, and quote its lines exactly.`);
}

/** The one place that matches: exactly, or else line by line without the spaces around each. */
function locate(
  text: string,
  search: string[],
  newline: string,
  label: string,
): [number, number] | undefined {
  const wanted = search.join(newline);
  if (wanted.trim() === "") {
    if (text === "") return [0, 0];
    throw new Error(`${label} is empty. Quote the lines to replace, or use write_to_file.`);
  }
  const exact = indexOfOnly(text, wanted, label);
  if (exact !== undefined) return [exact, exact + wanted.length];

  const lines = text.split("\n");
  const trimmed = (list: string[]) => `\n${list.map((line) => line.trim()).join("\n")}\n`;
  const loose = trimmed(lines);
  const at = indexOfOnly(loose, trimmed(search), label);
  if (at === undefined) return undefined;
  const first = loose.slice(0, at).split("\n").length - 1;
  const start = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
  const matched = lines.slice(first, first + search.length).join("\n");
  return [start, start + matched.replace(/\r$/, "").length];
}

/** A match that starts or ends inside a word or a number is none: `count = 1` is not in `max_count = 10`. */
function indexOfOnly(text: string, wanted: string, label: string): number | undefined {
  const splitsWord = (at: number) => at > 0 && /^(?:\w\w|\d\.\d)/.test(text.slice(at - 1, at + 2));
  let only: number | undefined;
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (splitsWord(at) || splitsWord(at + wanted.length)) continue;
    if (only !== undefined)
      throw new Error(`${label} matches more than one place. Quote more lines around it.`);
    only = at;
  }
  return only;
}
