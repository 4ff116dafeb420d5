import { FailureError } from "../../agent/failure.ts";
import { say } from "../../agent/say.ts";
import { parseWebUrl } from "../../agent/web-url.ts";
import type { GgufChoice } from "./local-choice.ts";

/** A model's address is exported with its conversation, so it may hold no password. */
export function parseModelUrl(text: string): URL {
  const url = parseWebUrl(text);
  if (url && !url.username && !url.password) return url;
  throw new FailureError({
    code: "bad-model-address",
    message: say`That is not an address from which a model can be downloaded.`,
    remedy: say`Enter a full address that starts with https:// and holds no user name or password.`,
  });
}

/** Takes a file's address, its page on Hugging Face or a mirror, or `owner/repository/file.gguf`. */
export function ggufAt(address: string): GgufChoice {
  const text = address.trim();
  const short = /^([\w-]+\/[\w.-]+)\/(?!resolve\/|blob\/)(.+\.gguf)$/i.exec(text);
  const url = parseModelUrl(short ? `https://huggingface.co/${short[1]}/resolve/main/${short[2]}` : text);
  url.pathname = url.pathname.replace(/^(\/[^/]+\/[^/]+)\/blob\//, "$1/resolve/");
  // A query may be a signature, and the address is exported with the conversation.
  url.search = url.hash = "";
  const name = url.pathname.slice(url.pathname.lastIndexOf("/") + 1);
  if (!/\.gguf$/i.test(name)) {
    throw new FailureError({
      code: "not-gguf",
      message: say`That address does not name a .gguf file.`,
      remedy: say`On Hugging Face, open the repository's files, choose one and copy its address.`,
    });
  }
  return { kind: "gguf", modelId: name, url: url.href };
}
