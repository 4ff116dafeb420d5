import { createSignal } from "solid-js";
import { worker } from "../../worker/client.ts";
import { failureOf } from "../kit/failure-of.ts";

export interface EncodingQuestion {
  file: File;
  /** `undefined` when the user gives up on the file. */
  answer(encoding: string | undefined): void;
}

const [questions, setQuestions] = createSignal<EncodingQuestion[]>([]);
export const encodingQuestion = () => questions()[0];

/** Reads a file. If it is not valid text, asks for its encoding and reads it again; unanswered, the refusal stands. */
export function inChosenEncoding<Result>(file: File, read: (file: File) => Promise<Result>): Promise<Result> {
  return inChosenEncodings([file], ([only = file]) => read(only));
}

/** The same for files that are read together. */
export async function inChosenEncodings<Result>(
  files: File[],
  read: (files: File[]) => Promise<Result>,
): Promise<Result> {
  try {
    return await read(files);
  } catch (thrown) {
    if (failureOf(thrown).code !== "invalid-encoding") throw thrown;
    const converted: File[] = [];
    for (const file of files) {
      const { isValid } = await worker.attachments.previewEncoding(file, "utf-8");
      const encoding = isValid ? "utf-8" : await ask(file);
      if (encoding === undefined) throw thrown;
      converted.push(await worker.attachments.convertFile(file, encoding));
    }
    return read(converted);
  }
}

function ask(file: File): Promise<string | undefined> {
  return new Promise((resolve) => {
    const question: EncodingQuestion = {
      file,
      answer(encoding) {
        setQuestions((all) => all.filter((other) => other !== question));
        resolve(encoding);
      },
    };
    setQuestions((all) => [...all, question]);
  });
}
