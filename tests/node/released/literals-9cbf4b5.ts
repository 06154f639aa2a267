// Values of the types that commit 9cbf4b5 released, as a program may write them in its state, mocks and tests.
// A type that gains a required member, or loses one, stops this compiling. It is never edited.

import type { Meta, ParseOptions, PathItem, PathOptions, Picked, Progress } from "json-sluice";
import type { ChatState, DataPart, Part, StreamedState, ToolCallPart, ToolResult, Usage } from "json-sluice/chat";
import type { Histogram, Layout, Row, Stats, ValueCounts } from "json-sluice/log";
import type { OpenOptions, ViewState } from "json-sluice/viewer";

export const entry: PathOptions = { path: "$.rows[*]", where: { a: 1 }, pick: ["a"], required: true };
export const options: ParseOptions = { paths: { row: entry, next: "$.next" }, sniff: false, yieldEvery: 5 };
export const item: PathItem<{ next: "$.next" }> = { name: "next", path: ["next"], value: 1 };
export const picked: Picked<{ a: number; b: string }, "a"> = { a: 1 };
export const meta: Meta<number> = { value: 1, line: 1, offset: 0, event: "tick", id: "1" };
export const progress: Progress = { bytes: 1, values: 1, total: 1 };

export const call: ToolCallPart = { type: "tool-call", id: "k", name: "tide", input: {}, complete: true };
export const data: DataPart = { type: "data", name: "sources", value: [] };
export const parts: Part[] = [
  { type: "text", text: "Hi", providerData: {}, subagent: "helper" },
  { type: "reasoning", text: "Hm" },
  { type: "refusal", text: "No" },
  { ...call, complete: false, providerExecuted: true, error: "cut off", rawInput: "{" },
  { type: "tool-result", id: "k", output: 1, isError: false },
  { type: "other", raw: null },
  data,
];
export const usage: Usage = { inputTokens: 1, outputTokens: 1, cachedTokens: 1, reasoningTokens: 1, raw: {} };
export const empty: ChatState = { text: "", parts: [], done: false };
export const state: StreamedState<"anthropic"> = { text: "Hi", delta: "Hi", parts, done: true, outcome: "stop", usage };
export const result: ToolResult = { call, output: "high", isError: false };

export const layout: Layout = { time: "at", level: "severity", message: "text", timeZone: "UTC" };
export const row: Row = { line: 1, offset: 0, raw: "{}", value: {}, time: 0, level: "info", message: "", source: 0 };
export const histogram: Histogram = { start: 0, width: 1, buckets: [[1]], totals: [1] };
export const counts: ValueCounts = { values: [{ value: "a", count: 1 }], other: 0, missing: 0, approximate: true };
export const stats: Stats = { group: "api", count: 1, min: 1, max: 1, mean: 1, percentiles: [1] };

export const view: ViewState = { query: "", chips: ["error", "other", "bad"], columns: ["path"], layout };
export const open: OpenOptions = { name: "app.log", live: true, from: "end", maxBytes: 1, workers: 0, view };
