import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import type { Host } from "../host.ts";
import type { FileEntry } from "./view.ts";

export function workspaceApi({ conversations }: Host) {
  const workspaceOf = async (id: string) => (await conversations.get(id)).workspace;
  return {
    async listFiles(id: string): Promise<FileEntry[]> {
      const files = [...(await workspaceOf(id)).files()].sort(([one], [other]) => (one < other ? -1 : 1));
      return files.map(([path, text]) => ({ path, characters: text.length }));
    },

    /** `undefined` when there is no such file. */
    async readFile(id: string, path: string): Promise<string | undefined> {
      return (await workspaceOf(id)).files().get(path);
    },

    /** Refuses a path that is taken, unless `overwrite` is set. Gives the path as stored. */
    async writeFile(id: string, path: string, content: string | Blob, overwrite = false): Promise<string> {
      const [{ readTextFile }, { writablePath }] = await Promise.all([
        import("./read-text-file.ts"),
        import("../../tools/workspace/workspace-rules.ts"),
      ]);
      const text = typeof content === "string" ? content : await readTextFile(path, content);
      const workspace = await workspaceOf(id);
      const stored = writablePath(path, text, workspace.files());
      if (!overwrite && workspace.files().has(stored))
        throw new FailureError({
          code: "file-exists",
          message: say`The workspace already has a file called ${stored}.`,
          remedy: say`Replace it, or use another name.`,
        });
      workspace.write(stored, text);
      return stored;
    },

    /** Saves an edit of `opened`. If the file holds something else by now, nothing is written, and that is given. */
    async saveEdit(id: string, path: string, opened: string | undefined, text: string) {
      const { writablePath } = await import("../../tools/workspace/workspace-rules.ts");
      const workspace = await workspaceOf(id);
      const now = workspace.files().get(path);
      if (now !== opened && now !== text) return { now };
      workspace.write(writablePath(path, text, workspace.files()), text);
      return undefined;
    },

    async deleteFile(id: string, path: string): Promise<void> {
      (await workspaceOf(id)).write(path, null);
    },
  };
}
