import type { SchemaIssue } from "./options/types.js";

/** New codes may be added. */
export type StreamErrorCode =
  | "syntax"
  | "truncated"
  | "encoding"
  | "limit"
  | "schema"
  | "format"
  | "http"
  | "network"
  | "timeout"
  | "provider"
  | "changed"
  | "wasm"
  | "worker";

export type StreamErrorDetails = Partial<
  Pick<StreamError, "line" | "offset" | "raw" | "event" | "issues" | "status" | "headers" | "body" | "cause">
>;

/** A `StreamError` as plain data, which survives `postMessage` and `JSON.stringify`. */
export interface StreamErrorData extends Omit<StreamErrorDetails, "headers"> {
  name: string;
  code: StreamErrorCode;
  message: string;
  headers?: Record<string, string>;
}

/** Everything that goes wrong with a stream. Branch on `code`. */
export class StreamError extends Error {
  override readonly name: string = "StreamError";
  declare readonly code: StreamErrorCode;
  /** The line, from 1, on which the bad record starts. */
  declare readonly line?: number;
  /** The byte at which the bad record starts. */
  declare readonly offset?: number;
  /** The bad record's first 4,096 characters. */
  declare readonly raw?: string;
  /** `syntax`, in SSE with `meta`: the name of the event. */
  declare readonly event?: string;
  /** `schema`: what the schema found. */
  declare readonly issues?: readonly SchemaIssue[];
  /** `http`: the response's status. */
  declare readonly status?: number;
  /** `http`: the response's headers. */
  declare readonly headers?: Headers;
  /** `http` and `provider`: what the server said, parsed if it is JSON. `format`: the start of the body, as text. */
  declare readonly body?: unknown;

  constructor(code: StreamErrorCode, message: string, details?: StreamErrorDetails) {
    super(message);
    Object.assign(this, { code }, details);
  }

  /** The error that `toJSON` gave this data for. */
  static from(data: StreamErrorData): StreamError {
    if (typeof data?.code !== "string" || typeof data.message !== "string") {
      throw new TypeError("StreamError.from takes what error.toJSON() gives. Post that, and not the error itself.");
    }
    const { name: _name, code, message, headers, cause, ...details } = data;
    return new StreamError(code, message, {
      ...details,
      ...(headers && { headers: new Headers(headers) }),
      ...(cause !== undefined && { cause: causeFrom(cause) }),
    });
  }

  /** The error as plain data. `postMessage` keeps only the message of an error itself. */
  toJSON(): StreamErrorData {
    const { headers, issues, cause, ...details } = this as StreamError;
    return {
      ...details,
      message: this.message,
      // What is serialised often goes to a log, which is no place for a cookie.
      ...(headers && { headers: Object.fromEntries([...headers].filter(([name]) => name !== "set-cookie")) }),
      ...(issues && { issues: Array.from(issues, issueData) }),
      ...(cause !== undefined && { cause: causeData(cause) }),
    };
  }
}

/** What JSON keeps of a value that others made, which may hold functions or refer to itself. */
function jsonCopy(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value));
  } catch {
    return undefined;
  }
}

function issueData(issue: SchemaIssue): SchemaIssue {
  const keys = issue.path && Array.from(issue.path, (step) => (typeof step === "object" ? step.key : step));
  const path = keys?.map((key) => (typeof key === "number" ? key : String(key)));
  return { ...(jsonCopy(issue) as object), message: issue.message, ...(path && { path }) };
}

function causeData(cause: unknown): unknown {
  if (cause instanceof StreamError) return cause.toJSON();
  const { name, message } = Object(cause) as Error;
  return typeof message === "string" ? { ...(jsonCopy(cause) as object), name, message } : jsonCopy(cause);
}

function causeFrom(data: unknown): unknown {
  const { name, message } = Object(data) as Error;
  if (typeof message !== "string") return data;
  return name === "StreamError" ? StreamError.from(data as StreamErrorData) : Object.assign(new Error(message), data);
}

/** What was thrown, which may be any value, `undefined` too. */
export interface Failure {
  error: unknown;
}
