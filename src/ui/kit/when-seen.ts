const onSight = new WeakMap<Element, () => void>();
let sight: IntersectionObserver | undefined;

/** Calls the listener once, when the element first shows on screen. Returns the function that stops looking. */
export function whenSeen(element: Element, listener: () => void): () => void {
  sight ??= new IntersectionObserver((entries, observer) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      onSight.get(target)?.();
    }
  });
  onSight.set(element, listener);
  sight.observe(element);
  return () => sight?.unobserve(element);
}
