/** @jsxImportSource preact */

// The log's name, the controls of a live or a remote log, and the page's own buttons.

import { counted, showHidden } from "../format.js";
import type { Session } from "../state/session.js";
import { Text } from "./text.js";

const BADGES: Record<NonNullable<Session["loader"]["liveState"]>, { text: string; tone: string }> = {
  connecting: { text: "Connecting", tone: "warn" },
  live: { text: "Live", tone: "ok" },
  reconnecting: { text: "Reconnecting", tone: "warn" },
  ended: { text: "Ended", tone: "" },
};

export function Header({ session }: { session: Session }) {
  const { loader, cursor, name } = session;
  const { liveState, feeder, loading } = loader;
  const badge = feeder?.isPaused
    ? { text: `Paused, ${counted(feeder.waitingLines, "line")} waiting`, tone: "" }
    : liveState && BADGES[liveState];
  const togglePause = (): void => {
    feeder?.setPaused(!feeder.isPaused);
    session.onChange();
  };
  return (
    <div class="bar header">
      <strong class="title" title={showHidden(name)}>
        <Text text={name} />
      </strong>
      {badge && <span class={`badge ${badge.tone}`}>{badge.text}</span>}
      {(liveState || loader.remote) && (
        <button
          type="button"
          aria-pressed={cursor.isFollowing}
          onClick={() => cursor.setFollowing(!cursor.isFollowing)}
        >
          Follow
        </button>
      )}
      {feeder && (liveState !== "ended" || feeder.isPaused) && (
        <button type="button" onClick={togglePause}>
          {feeder.isPaused ? "Resume" : "Pause"}
        </button>
      )}
      <slot name="actions" />
      {loading && (
        <progress aria-label="Loading" {...(loading.total ? { value: loading.bytes / loading.total } : {})} />
      )}
    </div>
  );
}
