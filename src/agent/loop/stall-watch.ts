import { FailureError } from "../failure.ts";
import { sortedJson } from "../json.ts";
import { outputText } from "../model-text.ts";
import { say } from "../say.ts";
import type { Answer } from "./answer-call.ts";

const LIMIT = 3;

/**
 * Fails a run that is getting nowhere. It counts turns and not calls, so a model whose parallel
 * calls share one mistake still hears of it before the run ends.
 */
export class StallWatch {
  #mistakes = 0;
  /** What the latest turns called and got. */
  #recent: string[] = [];

  afterCalls(answers: readonly Answer[]): void {
    const judged = answers.filter(
      ({ result }) => result.outcome !== "denied" && result.outcome !== "skipped",
    );
    const last = judged.at(-1);
    const signature = sortedJson(
      judged.map(({ call, result }) => [call.server, call.toolName, call.input, result.output]),
    );
    this.#recent = [...this.#recent, signature].slice(-2 * LIMIT);
    if (!last) return;

    if (judged.every((answer) => answer.mistake)) this.afterMistake(outputText(last.result.output));
    else this.#mistakes = 0;

    const same = this.#repeatsEvery(1);
    if (!same && !this.#repeatsEvery(2)) return;
    throw new FailureError({
      code: "repeated-call",
      message: same
        ? say`The model repeated the same call to ${last.call.toolName} ${LIMIT} times and got the same result.`
        : say`The model went back and forth between the same two calls ${LIMIT} times and got the same results.`,
      remedy: say`Tell it what to do differently, and go on.`,
    });
  }

  /** Whether the latest turns are one turn, or a pair that alternates, `LIMIT` times over. */
  #repeatsEvery(period: number): boolean {
    const turns = this.#recent.slice(-period * LIMIT);
    return turns.length === period * LIMIT && turns.every((turn, index) => turn === turns[index % period]);
  }

  afterMistake(reason: string): void {
    if (++this.#mistakes < LIMIT) return;
    throw new FailureError({
      code: "too-many-mistakes",
      message: say`The run ended after ${LIMIT} mistakes in a row. The last one: ${reason.slice(0, 500)}`,
      remedy: say`Tell it what to do differently, and go on.`,
    });
  }
}
