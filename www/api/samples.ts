// The playground's live endpoints. All of the data is made up.

import { jsonLine, pacedResponse, serverEvent } from "./paced.js";

export interface Sample {
  name: string;
  about: string;
  contentType: string;
  pieces: string[];
  drops?: boolean;
  /** The options that the playground starts with, as they are typed there. */
  options?: {
    path?: string;
    paths?: string;
    where?: string;
    pick?: string;
    bigInts?: "bigint";
    required?: boolean;
    lenient?: boolean;
    skip?: boolean;
  };
}

const NDJSON = "application/x-ndjson";

const requests = (
  [
    ["GET", "/gates", 200, 12],
    ["POST", "/gates/3/open", 202, 48.5],
    ["GET", "/levels/한강", 200, 9],
    ["GET", "/levels/zürich", 404, 3],
    ["POST", "/gates/7/open", 503, 1204],
    ["GET", "/gates/7", 200, 15.25],
    ["PUT", "/alarms/🌊", 201, 31],
    ["POST", "/gates/7/close", 500, 870],
  ] as const
).map(([method, url, status, ms], index) => ({
  id: index + 1,
  level: status >= 500 ? "error" : "info",
  http: { method, url, status },
  ms,
}));

const readings = [
  { station: "Upper weir", metres: 2.41, rising: true },
  { station: "Mill race", metres: 1.08, rising: false },
  { station: "Tidal basin", metres: -0.35, rising: null },
];
const pretty = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
const lines = (text: string): string[] => text.split(/(?<=\n)/);

export const SAMPLES = {
  events: {
    name: "NDJSON",
    about: "One request log a line. Each value appears with the chunk that ends its line.",
    contentType: NDJSON,
    pieces: requests.map(jsonLine),
  },
  tokens: {
    name: "SSE",
    about:
      "Korean and emoji, a heartbeat and a [DONE] marker. Small chunks split the characters; the values stay whole.",
    contentType: "text/event-stream",
    pieces: [
      ": heartbeat\n\n",
      ...["안녕", "하세요", " 👋", " 수문이", " 열렸", "습니다", " 🌊", "👩‍🔧"].map((token) =>
        serverEvent({ token }, "token"),
      ),
      serverEvent({ tokens: 8 }, "usage"),
      "data: [DONE]\n\n",
    ],
  },
  broken: {
    name: "Broken stream",
    about: "Two bad lines, then a dropped connection. Every good value still arrives, and nothing fails in silence.",
    contentType: NDJSON,
    pieces: [
      '{"job":1,"state":"done"}\n',
      '{"job":2,"state":done}\n',
      '{"job":3,"state":"done"}\n',
      "upstream timed out\n",
      '{"job":4,"state":"done"}\n',
      '{"job":5,"sta',
    ],
    drops: true,
    options: { skip: true },
  },
  array: {
    name: "Big document",
    about: "With a path, the items of a document come out as they complete, long before its last bracket.",
    contentType: "application/json",
    pieces: lines(pretty({ total: readings.length, rows: readings.map((doc, id) => ({ id, doc })) })),
    options: { path: "$.rows[*].doc", required: true },
  },
  parts: {
    name: "Several paths",
    about: "With paths, one pass gives the rows and what stands around them, each under its name.",
    contentType: "application/json",
    pieces: lines(pretty({ total: readings.length, rows: readings, next: "/levels?page=2" })),
    options: { paths: '{"total":"$.total","row":{"path":"$.rows[*]","pick":["station"]},"next":"$.next"}' },
  },
  filtered: {
    name: "Filter and pick",
    about: "The core tests each record and keeps the chosen fields. The rest never becomes a JavaScript object.",
    contentType: NDJSON,
    pieces: requests.map(jsonLine),
    options: { where: '{"http.status":{"$gte":500}}', pick: "id, http.url, ms" },
  },
  concatenated: {
    name: "Pretty-printed",
    about:
      "JSON texts one after another, as jq prints them. Choose the ndjson format to see the error for that mistake.",
    contentType: "application/json",
    pieces: readings.flatMap((reading) => lines(pretty(reading))),
  },
  sequence: {
    name: "json-seq",
    about: "RFC 7464: a record separator (RS) starts each value, which may span lines.",
    contentType: "application/json-seq",
    pieces: readings.map((reading) => `\x1e${pretty(reading)}`),
  },
  messy: {
    name: "Messy lines",
    about: "64-bit ids, Python's NaN, a trailing comma and a log prefix. Turn bigInts and lenient off to compare.",
    contentType: NDJSON,
    pieces: [
      '\ufeff{"id":9007199254740993,"loss":0.25}\r\n',
      '{"id":18446744073709551615,"loss":NaN}\r\n',
      '{"id":3,"tags":["a","b",],}\r\n',
      '12:00:04 INFO {"id":4,"loss":-Infinity}\r\n',
    ],
    options: { bigInts: "bigint", lenient: true },
  },
} satisfies Record<string, Sample>;

export function playSample({ pieces, contentType, drops }: Sample): Response {
  return pacedResponse(pieces, { contentType, drops, delay: Math.min(150, 1200 / pieces.length) });
}
