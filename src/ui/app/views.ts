import { Columns2, FlaskConical, type IconNode, Plug, Radio, Rows3 } from "lucide";
import { type Component, lazy } from "solid-js";
import { t } from "../i18n/index.ts";

export interface MainView {
  id: string;
  label: () => string;
  icon: IconNode;
  /** Lazy. It fills the middle of the page, below a bar with its label and the way back to the chat. */
  component: Component;
}

/** What can take the chat's place. The sidebar lists them. */
export const views: MainView[] = [
  {
    id: "overview",
    label: () => t`Overview`,
    icon: Rows3,
    component: lazy(() => import("../overview/overview-view.tsx")),
  },
  {
    id: "watch",
    label: () => t`Watch`,
    icon: Radio,
    component: lazy(() => import("../watch/watch-view.tsx")),
  },
  {
    id: "servers",
    label: () => t`Servers`,
    icon: Plug,
    component: lazy(() => import("../server/server-view.tsx")),
  },
  {
    id: "compare",
    label: () => t`Compare`,
    icon: Columns2,
    component: lazy(() => import("../compare/compare-view.tsx")),
  },
  {
    id: "evals",
    label: () => t`Evaluate`,
    icon: FlaskConical,
    component: lazy(() => import("../evals/evals-view.tsx")),
  },
];
