/** For `host.lazyFeature`, so that a feature which may need MCP does not load it at once. */
export const loadMcp = () => import("./feature.ts");
