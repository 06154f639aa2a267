// A virtual list: only the rows in sight are in the document.

import { useState } from "react";
import type { Store } from "./store.js";

const ROW_PIXELS = 28;
const ROWS_IN_SIGHT = 10;
/** Browsers limit an element's height, Firefox to 17.8 million pixels. Past this, a pixel of scrolling is worth more. */
const MOST_PIXELS = 8_000_000;

const formatTime = (time: number): string => new Date(time).toISOString().slice(5, 19).replace("T", " ");

export function List({ store, length }: { store: Store; length: number }) {
  const [scrollTop, setScrollTop] = useState(0);
  const hidden = Math.max(0, length - ROWS_IN_SIGHT);
  const travel = Math.min(MOST_PIXELS, hidden * ROW_PIXELS);
  const first = travel === 0 ? 0 : Math.round(hidden * Math.min(1, Math.max(0, scrollTop / travel)));
  const indexes = Array.from({ length: Math.min(ROWS_IN_SIGHT, length) }, (_, offset) => first + offset);
  const height = (ROWS_IN_SIGHT + 1) * ROW_PIXELS;
  return (
    <section
      className="list"
      aria-label="The rows"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      style={{ height }}
      onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
    >
      <div style={{ height: height + travel }}>
        <table aria-rowcount={length + 1} style={{ lineHeight: `${ROW_PIXELS}px` }}>
          <thead>
            <tr aria-rowindex={1}>
              <th scope="col">Row</th>
              <th scope="col">Time</th>
              <th scope="col">Gate</th>
              <th scope="col">Flow</th>
              <th scope="col">Level</th>
            </tr>
          </thead>
          <tbody>
            {indexes.map((index) => {
              const { time, gate, flow, level } = store.at(index);
              return (
                <tr key={index} aria-rowindex={index + 2}>
                  <td className="muted">{(index + 1).toLocaleString("en")}</td>
                  <td>{formatTime(time)}</td>
                  <td>{gate}</td>
                  <td>{flow.toFixed(2)}</td>
                  <td>{level.toFixed(2)}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
      {length === 0 && <p className="empty">No rows yet.</p>}
    </section>
  );
}
