/** @jsxImportSource preact */

// Overrides what the library finds. The index holds each row's time and level, so a change reads the log again.

import { type Layout, LEVELS } from "../../log/index.js";
import { readLevels, writeLevels } from "../levels.js";
import type { Session } from "../state/session.js";
import { useFields } from "./use-view.js";

const LABELS: Record<keyof Layout, string> = {
  time: "Time field",
  level: "Level field",
  message: "Message field",
  levels: "Level values",
  timeZone: "Time zone",
};

const LEVELS_EXAMPLE = "0=debug, 1=info";

function checkLevels(input: HTMLInputElement): void {
  const isUsable = !input.value.trim() || readLevels(input.value);
  input.setCustomValidity(isUsable ? "" : `Write ${LEVELS_EXAMPLE} and so on. The levels are ${LEVELS.join(", ")}.`);
}

export function LayoutForm({ session, onApply }: { session: Session; onApply: (layout: Layout) => void }) {
  const fields = useFields(session.search?.shown);
  const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { timeZone = "UTC" } = session.layout;
  const zones = new Set([timeZone, "UTC", localZone, ...Intl.supportedValuesOf("timeZone")]);
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    const entries = [...new FormData(event.target as HTMLFormElement)].map(([role, name]) => [role, `${name}`.trim()]);
    const given = entries.filter(([role, name]) => name && (role !== "timeZone" || name !== "UTC"));
    const { levels, ...layout } = Object.fromEntries(given);
    onApply(levels ? { ...layout, levels: readLevels(levels) } : layout);
  };
  return (
    <form class="layout" onSubmit={onSubmit}>
      {(["time", "level", "message"] as const).map((role) => (
        <label key={role}>
          {LABELS[role]}
          <input name={role} list="fields" placeholder="automatic" defaultValue={session.layout[role]} />
        </label>
      ))}
      <label>
        {LABELS.levels}
        <input
          name="levels"
          placeholder={LEVELS_EXAMPLE}
          defaultValue={writeLevels(session.layout.levels)}
          onInput={({ currentTarget }) => checkLevels(currentTarget)}
        />
      </label>
      <label>
        {LABELS.timeZone}
        <select name="timeZone">
          {[...zones].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </select>
      </label>
      <button type="submit">Apply</button>
      <datalist id="fields">
        {fields.map((field) => (
          <option key={field} value={field} />
        ))}
      </datalist>
    </form>
  );
}
