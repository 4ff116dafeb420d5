import { type BuiltInTool, type Files, type FileWrite, parameters } from "../built-in-tool.ts";

const operations = () => import("./file-operations.ts");

const file = { type: "string", description: "Such as notes/a.md" };
const line = { type: "integer", minimum: 1 };
const folder = { type: "string", description: "Folder; all if left out" };
const reads = { readOnly: true, onByDefault: false, asks: "no" } as const;

/** A tool that writes through the same plan that its approval shows. */
function writes<Input>(planWrite: (input: Input, files: Files) => Promise<FileWrite>) {
  return {
    readOnly: false,
    onByDefault: false,
    asks: "yes",
    planWrite,
    async execute(input, services, { signal }) {
      const write = await planWrite(input, services.files());
      signal.throwIfAborted();
      services.writeFile(write.path, write.text);
      return `Saved ${write.path}.`;
    },
  } satisfies Partial<BuiltInTool<Input>>;
}

const readFile: BuiltInTool<{ path: string; start_line?: number; end_line?: number }> = {
  name: "read_file",
  description: "Read a workspace file.",
  inputSchema: parameters(
    {
      path: file,
      start_line: { ...line, description: "First line to read" },
      end_line: { ...line, description: "Last line to read" },
    },
    ["start_line", "end_line"],
  ),
  ...reads,
  execute: async (input, services) =>
    (await operations()).readLines(services.files(), input.path, input.start_line, input.end_line),
};

const writeToFile: BuiltInTool<{ path: string; content: string }> = {
  name: "write_to_file",
  description: "Create or overwrite a workspace file.",
  inputSchema: parameters({ path: file, content: { type: "string", description: "The whole file" } }),
  ...writes(async ({ path, content }: { path: string; content: string }, files) =>
    (await operations()).planWrite(files, path, content),
  ),
};

const replaceInFile: BuiltInTool<{ path: string; diff: string }> = {
  name: "replace_in_file",
  description: "Edit parts of a workspace file.",
  inputSchema: parameters({
    path: file,
    diff: {
      type: "string",
      description: "One or more blocks:\n<<<<<<< SEARCH\nold lines\n=======\nnew lines\n>>>>>>> REPLACE",
    },
  }),
  ...writes(async ({ path, diff }: { path: string; diff: string }, files) =>
    (await operations()).planReplace(files, path, diff),
  ),
};

const listFiles: BuiltInTool<{ path?: string; recursive?: boolean }> = {
  name: "list_files",
  description: "List workspace files.",
  inputSchema: parameters(
    { path: folder, recursive: { type: "boolean", default: true, description: "Include subfolders" } },
    ["path", "recursive"],
  ),
  ...reads,
  execute: async ({ path = "", recursive = true }, services) =>
    (await operations()).listFolder(services.files(), path, recursive),
};

const searchFiles: BuiltInTool<{ regex: string; path?: string; file_pattern?: string }> = {
  name: "search_files",
  description: "Find lines in workspace files by regular expression.",
  inputSchema: parameters(
    {
      regex: { type: "string", description: "In JavaScript syntax" },
      path: folder,
      file_pattern: { type: "string", description: "Such as *.md" },
    },
    ["path", "file_pattern"],
  ),
  ...reads,
  async execute({ regex, path = "", file_pattern }, services, { signal }) {
    const files = (await operations()).filesUnder(services.files(), path);
    const found = await services.searchLines({ files, regex, filePattern: file_pattern }, signal);
    if (found === undefined)
      throw new Error("The search took too long. Use a simpler regex, without nested repeats.");
    return found;
  },
};

export const fileTools: readonly BuiltInTool[] = [
  readFile,
  writeToFile,
  replaceInFile,
  listFiles,
  searchFiles,
];
