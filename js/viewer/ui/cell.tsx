/** @jsxImportSource preact */

// One value of a row, as the page's `renderCell` wants it: a link, a node or other text.

import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Cell, CellRenderer } from "../types.js";
import { Text } from "./text.js";

/** A link is often made of a log's own text, and these would run that as code or show it as a page. */
const REFUSED_PROTOCOLS = ["javascript:", "vbscript:", "data:"];

export const Renderer = createContext<CellRenderer | undefined>(undefined);

const isSafe = (href: string): boolean =>
  URL.canParse(href, document.baseURI) && !REFUSED_PROTOCOLS.includes(new URL(href, document.baseURI).protocol);

function PagesNode({ node }: { node: Node }) {
  const holder = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    holder.current?.replaceChildren(node);
    for (const link of holder.current?.querySelectorAll("[href]") ?? []) {
      if (!isSafe(link.getAttribute("href") ?? "")) link.removeAttribute("href");
    }
  }, [node]);
  return <bdi ref={holder} />;
}

interface Props extends Cell {
  /** In the list. The keyboard reaches the same link in the details. */
  isInList?: boolean;
  /** The value as the viewer would show it. */
  children: ComponentChildren;
}

export function CellValue({ row, field, value, isInList, children }: Props) {
  const render = useContext(Renderer);
  const content = useMemo(() => {
    try {
      return value === undefined ? undefined : render?.({ row, field, value });
    } catch (error) {
      // One odd row must not take the list down.
      reportError(error);
      return undefined;
    }
  }, [render, row, field, value]);
  if (content === undefined || content === null) return children;
  if (typeof content !== "object") return <Text text={String(content)} />;
  if ("nodeType" in content) return <PagesNode node={content} />;
  const label = content.text === undefined ? children : <Text text={String(content.text)} />;
  const href = String(content.href);
  if (!content.href || !isSafe(href)) return label;
  // An option of a list box may hold nothing that takes the focus, so there a link has no address until it is pointed at.
  const address = isInList
    ? { onPointerEnter: ({ target }: Event) => Object.assign(target as Element, { href, tabIndex: -1 }) }
    : { href };
  return (
    <a key={href} {...address} target="_blank" rel="noreferrer">
      {label}
    </a>
  );
}
