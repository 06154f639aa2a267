// The page's address as a link to what it shows. docs/viewer.md lists the parameters.
//
// A link lives in the fragment, which is never sent to a server, because a log's address may hold a signature.

import type { ViewState } from "json-sluice/viewer";
import { damaged, readView, writeView } from "../../js/viewer/link.js";

/** What a link can open. A visitor's own files have no address. */
export type Target = { urls: string[]; isLive: boolean } | { sampleMegabytes: number } | { isDemoStream: true };

export interface Link {
  target: Target;
  view: Partial<ViewState>;
}

export const SAMPLE_MEGABYTES = [1, 10, 100, 500, 1000];

function writeTarget(target: Target): string[][] {
  if ("urls" in target) return [...target.urls.map((url) => ["src", url]), ...(target.isLive ? [["live", "1"]] : [])];
  return [["demo", "sampleMegabytes" in target ? `sample-${target.sampleMegabytes}` : "stream"]];
}

export const writeLink = ({ target, view }: Link): string => `#${writeView(view, writeTarget(target))}`;

function readTarget(parameters: URLSearchParams): Target {
  const urls = parameters.getAll("src");
  if (urls.length > 0) {
    if (!urls.every((url) => URL.canParse(url, location.href))) damaged("address");
    return { urls, isLive: parameters.has("live") };
  }
  const demo = parameters.get("demo");
  if (demo === "stream") return { isDemoStream: true };
  return { sampleMegabytes: SAMPLE_MEGABYTES.find((size) => demo === `sample-${size}`) ?? damaged("source") };
}

/** Gives `undefined` for a fragment that is no link. Throws for one that cannot be followed, and says why. */
export function readLink(fragment: string): Link | undefined {
  const parameters = new URLSearchParams(fragment.slice(1));
  if (!parameters.has("v") && !parameters.has("src")) return undefined;
  const view = readView(parameters);
  return { target: readTarget(parameters), view };
}

/** The origins, other than this page's, that following a link would fetch from. */
export function otherOrigins(target: Target): string[] {
  const urls = "urls" in target ? target.urls.map((url) => new URL(url, location.href)) : [];
  const others = urls.filter(({ origin }) => origin !== location.origin);
  return [...new Set(others.map(({ protocol, host }) => `${protocol}//${host}`))];
}
