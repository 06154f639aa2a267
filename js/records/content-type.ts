import type { Format, RecordsPlan } from "../engine/index.js";
import type { Label } from "../stream/stage.js";

type ContentType = string | null | undefined;

export function formatOfContentType(type: ContentType): Format {
  const subtype = /^[^/]*\/([^\s;,]*)/.exec(type?.toLowerCase() ?? "")?.[1] ?? "";
  if (subtype === "event-stream") return "sse";
  if (subtype.endsWith("json-seq")) return "json-seq";
  return /(^|[+-])([nl]djson|jsonl|json-?lines)$/.test(subtype) ? "ndjson" : "auto";
}

export function isHtml(type: ContentType): boolean {
  return /^[^;]*html/i.test(type ?? "");
}

/** Settles what a Content-Type says of a plan that has had no input yet. */
export function labelPlan(plan: RecordsPlan, { contentType }: Label): void {
  // Text payloads are SSE's, whatever the label says: any other format would give objects where strings are due.
  if (plan.format === "auto" && !plan.textPayload) plan.format = formatOfContentType(contentType);
  plan.labelledHtml = isHtml(contentType);
}
