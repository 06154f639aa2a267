/** @jsxImportSource preact */

// Rows over time. A click, or a drag over several bars, chooses their time.

import { useState } from "preact/hooks";
import type { Histogram } from "../../log/index.js";
import type { Clock } from "../clock.js";
import { counted } from "../format.js";
import { GROUPS } from "../state/search.js";
import type { Chip, Range } from "../types.js";

interface Props {
  histogram: Histogram | undefined;
  chips: readonly Chip[];
  clock: Clock;
  onRange: (range: Range) => void;
}

const sum = (counts: number[]): number => counts.reduce((total, each) => total + each, 0);

export function TimeHistogram({ histogram, chips, clock, onRange }: Props) {
  const { start = 0, width = 1, buckets = [] } = histogram ?? {};
  const [focused, setFocused] = useState(0);
  const [drag, setDrag] = useState<[from: number, to: number]>();
  const isChosen = (group: number): boolean =>
    chips.length === 0 || chips.includes("bad") || chips.includes(GROUPS[group] as Chip);
  const bars = buckets.map((counts) => counts.map((rows, group) => (isChosen(group) ? rows : 0)));
  const tallest = Math.max(1, ...bars.map(sum));
  const timeAt = (bar: number): string => clock.formatShort(start + bar * width);
  const choose = (...ends: number[]): void =>
    onRange({ from: start + Math.min(...ends) * width, to: start + (Math.max(...ends) + 1) * width });

  const onKeyDown = ({ key, target }: KeyboardEvent): void => {
    const bar = target as HTMLElement;
    if (key === "ArrowLeft") (bar.previousElementSibling as HTMLElement | null)?.focus();
    if (key === "ArrowRight") (bar.nextElementSibling as HTMLElement | null)?.focus();
  };
  const onPointerUp = ({ button }: PointerEvent): void => {
    if (button === 0 && drag && drag[0] !== drag[1]) choose(...drag);
    setDrag(undefined);
  };

  return (
    <div class="histogram">
      <fieldset aria-label="Rows over time" onPointerUp={onPointerUp} onPointerLeave={() => setDrag(undefined)}>
        {bars.map((counts, bar) => {
          const label = `${timeAt(bar)}: ${counted(sum(counts), "row")}`;
          return (
            <button
              key={start + bar * width}
              type="button"
              title={label}
              aria-label={label}
              tabIndex={bar === Math.min(focused, bars.length - 1) ? 0 : -1}
              class={drag && bar >= Math.min(...drag) && bar <= Math.max(...drag) ? "dragged" : undefined}
              onFocus={() => setFocused(bar)}
              onKeyDown={onKeyDown}
              onPointerDown={(event) => {
                // A finger would otherwise stay with the bar that it came down on.
                event.currentTarget.releasePointerCapture(event.pointerId);
                setDrag([bar, bar]);
              }}
              onPointerEnter={() => drag && setDrag([drag[0], bar])}
              onClick={() => choose(bar)}
            >
              {GROUPS.map((name, group) =>
                counts[group] ? (
                  <span key={name} class={`level-${name}`} style={{ height: `${(100 * counts[group]) / tallest}%` }} />
                ) : null,
              )}
            </button>
          );
        })}
      </fieldset>
      <div class="axis muted">
        <span>{bars.length > 0 && timeAt(0)}</span>
        <span>{bars.length > 0 && `${timeAt(bars.length)} ${clock.zone}`}</span>
      </div>
    </div>
  );
}
