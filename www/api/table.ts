// The rows of the Table page: a month of made-up readings from the gates of a canal. They are the same every time.

const GATES = ["Mill Race", "North Weir", "Old Lock", "Reed Marsh", "Salt Quay", "Willow Cut"];
export const SIZES = [100_000, 1_000_000];
export const PERIOD = { start: Date.UTC(2026, 3, 1), milliseconds: 30 * 86_400_000 };

export interface Reading {
  /** Milliseconds since 1970. */
  time: number;
  gate: string;
  /** Cubic metres a second. */
  flow: number;
  /** Metres. */
  level: number;
}

export interface Export {
  rows: number;
  /** A row on each line, or one array, which is all that `response.json()` can read. */
  format: "ndjson" | "json";
}

const PIECE_ROWS = 10_000;
const STORMS = [
  { day: 7.5, days: 0.9, flow: 38 },
  { day: 18, days: 1.6, flow: 55 },
  { day: 25.5, days: 0.6, flow: 24 },
];

function* readings(rows: number): Generator<Reading> {
  let state = 1;
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  for (let index = 0; index < rows; index++) {
    const elapsed = Math.floor((PERIOD.milliseconds * index) / rows);
    const today = elapsed / 86_400_000;
    let river = 30 + 4 * Math.sin(2 * Math.PI * today);
    for (const { day, days, flow } of STORMS) river += flow * Math.exp(-(((today - day) / days) ** 2));
    const gate = Math.floor(random() * GATES.length);
    const flow = river * (0.7 + 0.1 * gate + 0.2 * random());
    yield {
      time: PERIOD.start + elapsed,
      gate: GATES[gate] as string,
      flow: Math.round(100 * flow) / 100,
      level: Math.round(100 * (1 + Math.sqrt(flow) / 4)) / 100,
    };
  }
}

/** It takes a second or two, so a page calls it in a worker. */
export function writeExport({ rows, format }: Export): Blob {
  const pieces: Blob[] = [];
  const isArray = format === "json";
  let text = isArray ? "[" : "";
  let written = 0;
  for (const reading of readings(rows)) {
    written++;
    const ending = written < rows ? "," : "]";
    text += JSON.stringify(reading) + (isArray ? ending : "\n");
    if (written % PIECE_ROWS !== 0 && written < rows) continue;
    pieces.push(new Blob([text]));
    text = "";
  }
  return new Blob(pieces, { type: isArray ? "application/json" : "application/x-ndjson" });
}

/** The server writes each export once, so that sending it again costs next to nothing. */
const written = new Map<string, Blob>();

/** Answers `?rows=100000&format=ndjson`. A HEAD request has the export written, and gives its length. */
export function tableExport(request: Request): Response {
  const query = new URL(request.url).searchParams;
  const rows = Number(query.get("rows"));
  const format = query.get("format");
  if (!SIZES.includes(rows) || (format !== "ndjson" && format !== "json")) {
    const error = `rows is ${SIZES.join(" or ")}, and format is ndjson or json.`;
    return Response.json({ error }, { status: 400 });
  }
  const key = `${rows} ${format}`;
  const blob = written.get(key) ?? writeExport({ rows, format });
  written.set(key, blob);
  const headers = { "content-type": blob.type, "content-length": String(blob.size) };
  return new Response(request.method === "HEAD" ? null : blob, { headers });
}
