const USER_MOVES = ["wheel", "touchstart", "pointerdown", "keydown"];

/**
 * Text is drawn and coloured in slices, so a place in the chat has to be held. `scroll` is called whenever
 * the chat around `inside` changes size, until the user moves. Gives the function that lets go.
 */
export function holdPlace(inside: Element, scroll: (scroller: Element) => void): () => void {
  const [log, scroller] = [inside.closest(".chat-log"), inside.closest(".chat-scroller")];
  const sizes = new ResizeObserver(() => scroller && scroll(scroller));
  const listening = new AbortController();
  const release = () => {
    sizes.disconnect();
    listening.abort();
  };
  if (log) sizes.observe(log);
  for (const type of USER_MOVES) addEventListener(type, release, { passive: true, signal: listening.signal });
  return release;
}
