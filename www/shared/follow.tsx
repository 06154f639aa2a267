import { type ReactNode, useLayoutEffect, useRef } from "react";
import "./streams.css";

const NEAR_END_PIXELS = 24;

/** A scrolling box that follows its growing content until the reader scrolls back, and again when `restart` changes. */
export function Follow({ label, restart, children }: { label: string; restart: unknown; children: ReactNode }) {
  const box = useRef<HTMLElement>(null);
  const before = useRef({ end: 0, restart });
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    const end = element.scrollHeight - element.clientHeight;
    const wasAtEnd = element.scrollTop >= Math.min(end, before.current.end) - NEAR_END_PIXELS;
    const isFollowing = wasAtEnd || restart !== before.current.restart;
    if (isFollowing) element.scrollTop = end;
    // When content leaves at the top, a browser scrolls up to keep the rest in place, as if the reader had.
    element.style.overflowAnchor = isFollowing ? "none" : "auto";
    before.current = { end, restart };
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can scroll only what it can focus.
    <section className="follow" ref={box} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
