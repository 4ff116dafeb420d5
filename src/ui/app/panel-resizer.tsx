import { createSignal } from "solid-js";
import { t } from "../i18n/index.ts";
import { readPreference, writePreference } from "../kit/preference.ts";

/** In percent of the window's width. */
const [MIN, USUAL, MAX] = [22, 32, 60];
const STEPS: Record<string, number> = { ArrowLeft: 2, ArrowRight: -2 };

const clamp = (percent: number) => Math.min(MAX, Math.max(MIN, Math.round(percent * 10) / 10));

const [panelWidth, setPanelWidth] = createSignal(clamp(Number(readPreference("panel-width")) || USUAL));
export { panelWidth };

function resize(percent: number): void {
  setPanelWidth(clamp(percent));
  writePreference("panel-width", String(clamp(percent)));
}

export function PanelResizer() {
  return (
    <div
      class="panel-resizer"
      role="separator"
      tabindex="0"
      aria-label={t`Width of the side panel`}
      aria-orientation="vertical"
      aria-valuemin={MIN}
      aria-valuemax={MAX}
      aria-valuenow={panelWidth()}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          resize(100 - (100 * event.clientX) / innerWidth);
      }}
      onDblClick={() => resize(USUAL)}
      onKeyDown={(event) => resize(panelWidth() + (STEPS[event.key] ?? 0))}
    />
  );
}
