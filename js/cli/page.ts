// The script of the command's page: one viewer, whose view is kept in the address so that a reload keeps it too.

import "json-sluice/viewer";
import { titleOf } from "../viewer/format.js";
import { ADDRESS_MILLISECONDS, readView, writeView } from "../viewer/link.js";

/** What the server tells the page. */
export interface Manifest {
  sources: string[];
  names: string[];
  query: string;
}

const status = document.querySelector("p") as HTMLElement;

async function show(): Promise<void> {
  const { sources, names, query }: Manifest = await (await fetch("manifest.json")).json();
  const view = location.hash ? readView(new URLSearchParams(location.hash.slice(1))) : { query };
  const viewer = document.createElement("json-log-viewer");
  let timer: ReturnType<typeof setTimeout> | undefined;
  viewer.addEventListener("viewchange", ({ detail }) => {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `#${writeView(detail.view)}`), ADDRESS_MILLISECONDS);
  });
  document.title = titleOf(names);
  status.replaceWith(viewer);
  viewer.open(sources, { name: document.title, live: true, view });
  viewer.focus();
}

addEventListener("hashchange", () => location.reload());
show().catch((error: Error) => {
  status.textContent = error.message;
});
