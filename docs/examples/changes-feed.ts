import { fetchStream } from "json-sluice";

interface Change {
  seq: string;
  id: string;
  deleted?: boolean;
}

interface FeedOptions {
  /** A change's `seq`, or `"now"`. */
  since?: string;
  heartbeat?: number;
  /** For `authorization`: `fetch` refuses a URL that holds a password. */
  headers?: HeadersInit;
}

/** Follows a CouchDB feed for ever. Its heartbeats are blank lines, which keep `idleTimeout` from passing. */
export async function* followChanges(databaseUrl: string, options: FeedOptions = {}): AsyncGenerator<Change> {
  const { since = "0", heartbeat = 10_000, headers } = options;
  const connection = { headers, idleTimeout: 3 * heartbeat, reconnect: { maxRetries: Infinity } };

  // Each new connection would take "now" for a later moment, and miss what changed in between. So pin it down once.
  let start = since;
  if (since === "now") {
    const answer = fetchStream<string>(`${databaseUrl}/_changes?since=now`, {
      ...connection,
      format: "json",
      path: "$.last_seq",
      required: true,
    });
    for await (const seq of answer) start = seq;
  }

  const url = (last?: Change): string =>
    `${databaseUrl}/_changes?feed=continuous&heartbeat=${heartbeat}&since=${encodeURIComponent(last?.seq ?? start)}`;
  yield* fetchStream<Change>(url, {
    ...connection,
    format: "ndjson",
    // The server's last line before it closes a feed is { last_seq }, which is not a change.
    where: { seq: { $exists: true } },
    // The feed has no end, so even a clean close calls for a new connection.
    requireEnd: true,
  });
}
