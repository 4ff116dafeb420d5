// Finds Firefox for its tests, and installs Debian's when there is none.
import { findBrowser, installFromDebian, isRootOnDebian } from "./find-browser.mjs";

const findFirefox = () => findBrowser("FIREFOX", ["firefox-esr", "firefox"]);

export function ensureFirefox() {
  if (!findFirefox() && isRootOnDebian()) installFromDebian("firefox-esr");
  const path = findFirefox();
  if (!path) throw new Error("No Firefox could be installed. Set FIREFOX to the path of one.");
  return path;
}
