import type { Mount, MountedWidget } from "./patch.ts";
import type { Widget } from "./to-trees.ts";

/** Mounts widgets as their bare text, which costs next to nothing, and as themselves from `wake` on. */
export function createDormantWidgets(mountReal: Mount): { mount: Mount; wake(): void } {
  const sleepers = new Set<() => void>();
  let awake = false;

  const mount: Mount = (first) => {
    if (awake) return mountReal(first);
    const node = document.createElement(first.widget === "code" ? "pre" : "span");
    let real: MountedWidget | undefined;
    let latest = first;
    const wake = () => {
      real = mountReal(latest);
      node.replaceWith(real.node);
    };
    node.textContent = textOf(first);
    sleepers.add(wake);
    return {
      get node() {
        return real?.node ?? node;
      },
      update(widget) {
        latest = widget;
        if (real) real.update(widget);
        else node.textContent = textOf(widget);
      },
      dispose() {
        sleepers.delete(wake);
        real?.dispose();
      },
    };
  };

  return {
    mount,
    wake() {
      awake = true;
      for (const wake of sleepers) wake();
      sleepers.clear();
    },
  };
}

function textOf(widget: Widget): string {
  return widget.widget === "code" ? widget.text : widget.widget === "math" ? widget.tex : widget.alt;
}
