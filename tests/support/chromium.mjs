// Finds Chromium for the browser tests, and installs one when there is none.
import { chromium } from "@playwright/test";
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { findBrowser, installFromDebian, isRootOnDebian } from "./find-browser.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

const findChromium = () =>
  findBrowser("CHROMIUM", NAMES) ?? [chromium.executablePath()].find((path) => existsSync(path));

function installChromium() {
  if (isRootOnDebian()) installFromDebian("chromium chromium-headless-shell");
  else execSync("npx playwright install chromium", { stdio: "inherit" });
}

export function ensureChromium() {
  if (!findChromium()) installChromium();
  const path = findChromium();
  if (!path) throw new Error("No Chromium could be installed. Set CHROMIUM to the path of one.");
  return path;
}

/** The headless shell where there is one: the whole browser builds a window, toolbar and all, for each test. */
export function ensureHeadlessChromium() {
  const whole = ensureChromium();
  return findBrowser("CHROMIUM", ["chromium-headless-shell"]) ?? whole;
}
