/**
 * Each feature's module is fetched on first use. Its default export takes the `Host` and gives an
 * object whose `api` the page can call; its other members serve other features.
 */
export const features = {
  conversations: () => import("./conversations/feature.ts"),
  profile: () => import("./profile/feature.ts"),
  runs: () => import("./runs/feature.ts"),
  attachments: () => import("./attachments/feature.ts"),
  endpoints: () => import("./endpoints/feature.ts"),
  settings: () => import("./settings/feature.ts"),
  local: () => import("./local/feature.ts"),
  tools: () => import("./tools/feature.ts"),
  mcp: () => import("./mcp/feature.ts"),
  inspector: () => import("./inspector/feature.ts"),
  transfer: () => import("./transfer/feature.ts"),
  compare: () => import("./compare/feature.ts"),
  evals: () => import("./evals/feature.ts"),
};

export type Features = {
  [Name in keyof typeof features]: ReturnType<Awaited<ReturnType<(typeof features)[Name]>>["default"]>;
};
