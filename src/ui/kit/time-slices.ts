const SLICE_MS = 6;

/** Does a little work, and says whether there is more. */
type Step = () => boolean;

const steps = new Set<Step>();
let scheduled = false;

/**
 * Repeats a step until it is done, in slices short enough to keep the page responsive. The latest
 * step goes first, as it is the likeliest to be on screen. Returns the function that cancels it.
 */
export function inSlices(step: Step): () => void {
  steps.add(step);
  if (!scheduled) queueMicrotask(runSlice);
  scheduled = true;
  return () => steps.delete(step);
}

function runSlice(): void {
  const deadline = performance.now() + SLICE_MS;
  for (const step of [...steps].reverse()) {
    while (steps.has(step) && performance.now() < deadline) {
      try {
        if (!step()) steps.delete(step);
      } catch (error) {
        steps.delete(step);
        reportError(error);
      }
    }
  }
  scheduled = steps.size > 0;
  if (scheduled) setTimeout(runSlice);
}
