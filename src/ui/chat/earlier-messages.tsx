import { flush, onSettled } from "solid-js";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { formatCount } from "../kit/format.ts";
import { reportFailure } from "../kit/toast.ts";
import { earlierCount, loadEarlier } from "../state/conversation.ts";

/** Stands for the part of a long branch that is not loaded, and loads more as the user scrolls up to it. */
export function EarlierMessages() {
  let element!: HTMLDivElement;
  const scroller = () => element.closest(".chat-scroller");

  async function load() {
    const [anchor, scrolling] = [element.nextElementSibling, scroller()];
    if (!anchor || !scrolling) return;
    const before = anchor.getBoundingClientRect().top + scrolling.scrollTop;
    const top = scrolling.scrollTop;
    await loadEarlier();
    flush();
    // Browsers keep the reader's place by themselves, except at the very top.
    const grown = anchor.getBoundingClientRect().top + scrolling.scrollTop - before;
    if (scrolling.scrollTop < top + grown / 2) scrolling.scrollTop += grown;
  }

  onSettled(() => {
    let lastTop = 0;
    let loading = false;
    const scrolling = scroller();
    const onScroll = () => {
      const top = scrolling?.scrollTop ?? 0;
      const nearing = top < lastTop && top < innerHeight / 2;
      lastTop = top;
      if (!nearing || loading) return;
      loading = true;
      load()
        .catch(reportFailure)
        .finally(() => (loading = false));
    };
    scrolling?.addEventListener("scroll", onScroll, { passive: true });
    return () => scrolling?.removeEventListener("scroll", onScroll);
  });

  return (
    <div ref={element} class="earlier-messages">
      <Button small onClick={load}>{t`Show earlier (${formatCount(earlierCount())} more)`}</Button>
    </div>
  );
}
