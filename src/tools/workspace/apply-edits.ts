interface Edit {
  search: string[];
  replace: string[];
}

const MAX_EDITS = 100;
const FORMAT = "Write each block as:\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE";

// Models also write the markers of later Cline versions: "------- SEARCH" and "+++++++ REPLACE".
const OPENING = /^\s*[<-]{3,} ?SEARCH>?\s*$/;
const DIVIDER = /^\s*={3,}\s*$/;
const CLOSING = /^\s*[>+]{3,} ?REPLACE>?\s*$/;

/** Applies SEARCH/REPLACE blocks in order, all or none. Throws in words for the model. */
export function applyEdits(text: string, diff: string): string {
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  return parseEdits(diff).reduce((current, edit, index) => {
    const [start, end] = locate(current, edit.search, newline, `SEARCH block ${index + 1}`);
    const deletesLines =
      edit.replace.length === 0 &&
      (start === 0 || current[start - 1] === "\n") &&
      current.startsWith(newline, end);
    return (
      current.slice(0, start) +
      edit.replace.join(newline) +
      current.slice(deletesLines ? end + newline.length : end)
    );
  }, text);
}

function parseEdits(diff: string): Edit[] {
  const edits: Edit[] = [];
  let block: string[] | undefined;
  for (const line of diff.split(/\r?\n/)) {
    if (OPENING.test(line)) {
      if (block) break;
      block = [];
    } else if (block && CLOSING.test(line)) {
      edits.push(divide(block));
      block = undefined;
    } else block?.push(line);
  }
  if (block) throw new Error(`Block ${edits.length + 1} has no REPLACE line. ${FORMAT}`);
  if (edits.length === 0) throw new Error(`The diff holds no block. ${FORMAT}`);
  if (edits.length > MAX_EDITS)
    throw new Error(`The diff has more than ${MAX_EDITS} blocks. Use write_to_file.`);
  return edits;
}

/** A Markdown heading is underlined with "=" too, so a line of exactly seven is preferred. */
function divide(block: string[]): Edit {
  const exact = block.findIndex((line) => line.trim() === "=======");
  const at = exact >= 0 ? exact : block.findIndex((line) => DIVIDER.test(line));
  if (at < 0) throw new Error(`A block has no ======= line. ${FORMAT}`);
  return { search: block.slice(0, at), replace: block.slice(at + 1) };
}

/** The one place that matches: exactly, or else line by line without the spaces around each. */
function locate(text: string, search: string[], newline: string, label: string): [number, number] {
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
  if (at === undefined)
    throw new Error(`${label} matches nothing. Read the file, and quote its lines exactly.`);
  const first = loose.slice(0, at).split("\n").length - 1;
  const start = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
  const matched = lines.slice(first, first + search.length).join("\n");
  return [start, start + matched.replace(/\r$/, "").length];
}

function indexOfOnly(text: string, wanted: string, label: string): number | undefined {
  const at = text.indexOf(wanted);
  if (at < 0) return undefined;
  if (text.includes(wanted, at + 1))
    throw new Error(`${label} matches more than one place. Quote more lines around it.`);
  return at;
}
