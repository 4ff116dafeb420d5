import { createSignal, onSettled } from "solid-js";

/** How near the end still counts as being there, in pixels. */
const SLACK = 24;

function distanceToEnd({ scrollHeight, clientHeight, scrollTop }: HTMLElement): number {
  return scrollHeight - clientHeight - scrollTop;
}

/** Keeps a scroller at its end while its content grows, until the user scrolls up. */
export function createScrollFollower(
  elements: () => { scroller: HTMLElement; content: HTMLElement },
  enabled: () => boolean,
  /** False while the content stops short of its real end. */
  hasEnd: () => boolean,
) {
  const [isAtEnd, show] = createSignal(true);
  let following = true;
  let lastTop = 0;

  function setFollowing(next: boolean): void {
    following = next;
    show(next);
  }

  /** Content that shrinks also moves the position up, but then it is still at the end. */
  function noticeScrolling(): void {
    const { scroller } = elements();
    const { scrollTop } = scroller;
    const left = distanceToEnd(scroller);
    if (scrollTop < lastTop && left > 1) setFollowing(false);
    else if (scrollTop !== lastTop && left < SLACK && hasEnd()) setFollowing(true);
    lastTop = scrollTop;
  }

  function keepUp(): void {
    const { scroller } = elements();
    if (!following) return void show(hasEnd() && distanceToEnd(scroller) < SLACK);
    scroller.scrollTop = enabled() ? scroller.scrollHeight : 0;
    lastTop = scroller.scrollTop;
  }

  onSettled(() => {
    const { scroller, content } = elements();
    // It reports after layout, so measuring here forces none.
    const sizes = new ResizeObserver(keepUp);
    sizes.observe(content);
    sizes.observe(scroller);
    scroller.addEventListener("scroll", noticeScrolling, { passive: true });
    return () => sizes.disconnect();
  });

  return {
    isAtEnd,
    isFollowing: () => following,
    /** For content that has gone from the top, which would otherwise look like the user scrolling up. */
    keepUp,
    follow(): void {
      setFollowing(true);
      requestAnimationFrame(keepUp);
    },
    release: () => setFollowing(false),
    rewind(): void {
      setFollowing(false);
      elements().scroller.scrollTop = lastTop = 0;
    },
  };
}
