import type { FileChanges, Message } from "../../agent/message.ts";
import type { Settings } from "../../agent/settings.ts";

/** A conversation's text files, by path. */
export interface Workspace {
  files(): ReadonlyMap<string, string>;
  /** `null` deletes. The change joins the next message, so each branch keeps its own files. */
  write(path: string, content: string | null): void;
}

/** What decides which tools exist, and what they work on. */
export interface ToolScope {
  conversationId: string;
  settings: Settings;
  workspace: Workspace;
  /** The conversation is another agent's, so none of our tools is offered until the user switches it on. */
  isForeign?: boolean;
}

const MARK = "\uFEFF";

/** The workspace as tools see it: a file's byte-order mark is no part of its text, and outlasts their changes. */
export function withoutMarks(workspace: Workspace): Workspace {
  const bare = (text: string) => (text.startsWith(MARK) ? text.slice(1) : text);
  return {
    files: () => new Map([...workspace.files()].map(([path, text]) => [path, bare(text)])),
    write(path, content) {
      const isMarked = content !== null && workspace.files().get(path)?.startsWith(MARK);
      workspace.write(path, isMarked ? MARK + bare(content) : content);
    },
  };
}

export function filesOf(branch: readonly Message[], pending: FileChanges | undefined): Map<string, string> {
  const files = new Map<string, string>();
  for (const changes of [...branch.map((message) => message.fileChanges), pending]) {
    if (!changes) continue;
    for (const [path, content] of Object.entries(changes)) {
      if (content === null) files.delete(path);
      else files.set(path, content);
    }
  }
  return files;
}
