// The latest timings of each way of reading, side by side.

import type { Timings } from "./load.js";
import { METHODS, type MethodId } from "./methods.js";

export type Scores = Partial<Record<MethodId, Timings>>;

const MEASURES: [keyof Timings, string][] = [
  ["firstRow", "First row"],
  ["freeze", "Longest freeze"],
  ["total", "Total time"],
];

function Cell({ scores, method, measure }: { scores: Scores; method: MethodId; measure: keyof Timings }) {
  const value = scores[method]?.[measure];
  if (value === undefined) return <td className="muted">–</td>;
  const longest = Math.max(...Object.values(scores).map((timings) => timings[measure]));
  return (
    <td>
      {Math.round(value).toLocaleString("en")} ms
      <span className="meter" style={{ width: `${(100 * value) / longest}%` }} />
    </td>
  );
}

export function ScoreTable({ scores }: { scores: Scores }) {
  return (
    <table className="scores" aria-label="Timings">
      <thead>
        <tr>
          <th scope="col">Read with</th>
          {MEASURES.map(([measure, name]) => (
            <th scope="col" key={measure}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {(Object.keys(METHODS) as MethodId[]).map((method) => (
          <tr key={method}>
            <th scope="row">{METHODS[method].name}</th>
            {MEASURES.map(([measure]) => (
              <Cell key={measure} scores={scores} method={method} measure={measure} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
