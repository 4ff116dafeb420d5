import type { Branch, Tree, Widget } from "./to-trees.ts";

export interface MountedWidget {
  readonly node: ChildNode;
  update(widget: Widget): void;
  dispose(): void;
}

export type Mount = (widget: Widget) => MountedWidget;

/** A tree as it now stands in the document. */
export interface Drawn {
  tree: Tree;
  readonly node: ChildNode;
  children: Drawn[];
  widget?: MountedWidget;
}

/** Makes the last nodes of `parent` show `trees`. Nodes that still fit stay, and so does a selection in them. */
export function patch(parent: Node, drawn: Drawn[], trees: Tree[], mount: Mount): Drawn[] {
  erase(drawn.slice(trees.length));
  return trees.map((tree, index) => {
    const old = drawn[index];
    if (old && update(old, tree, mount)) return old;
    const fresh = draw(tree, mount);
    parent.insertBefore(fresh.node, old?.node ?? null);
    if (old) erase([old]);
    return fresh;
  });
}

export function erase(drawn: Drawn[]): void {
  for (const { node, children, widget } of drawn) {
    node.remove();
    widget?.dispose();
    erase(children);
  }
}

function draw(tree: Tree, mount: Mount): Drawn {
  if (typeof tree === "string") return { tree, node: document.createTextNode(tree), children: [] };
  if ("widget" in tree) {
    const widget = mount(tree);
    // A widget may put another node in its place.
    return {
      tree,
      get node() {
        return widget.node;
      },
      children: [],
      widget,
    };
  }
  const node = document.createElement(tree.tag);
  for (const [name, value] of Object.entries(tree.attributes ?? {})) node.setAttribute(name, value);
  return { tree, node, children: patch(node, [], tree.children, mount) };
}

/** False when the node cannot become the new tree. */
function update(drawn: Drawn, tree: Tree, mount: Mount): boolean {
  const old = drawn.tree;
  if (typeof tree === "string" || typeof old === "string") {
    if (typeof tree !== "string" || typeof old !== "string") return false;
    if (tree.startsWith(old) && tree !== old) (drawn.node as Text).appendData(tree.slice(old.length));
    else if (tree !== old) drawn.node.nodeValue = tree;
  } else if ("widget" in tree || "widget" in old) {
    if (!("widget" in tree && "widget" in old) || tree.widget !== old.widget) return false;
    drawn.widget?.update(tree);
  } else {
    if (!sameElement(old, tree)) return false;
    drawn.children = patch(drawn.node, drawn.children, tree.children, mount);
  }
  drawn.tree = tree;
  return true;
}

function sameElement(a: Branch, b: Branch): boolean {
  return a.tag === b.tag && JSON.stringify(a.attributes) === JSON.stringify(b.attributes);
}
