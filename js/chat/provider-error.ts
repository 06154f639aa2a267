// A failure that a stream reports, as an error: the provider's own sentence, and then what to do.

import { StreamError } from "../errors.js";
import { asCount, asObject, asText } from "./wire.js";

/** By the codes and types that vendors give their errors. The first that fits wins. */
const KINDS: { names: RegExp; advice: string; status?: number }[] = [
  { names: /quota|billing|credit|\b402\b/i, advice: "Check the account's billing and quota" },
  { names: /rate.?limit|throttl|exhausted|\b429\b/i, advice: "Wait and try again", status: 429 },
  { names: /overloaded|unavailable|\b(503|529)\b/i, advice: "Try again later", status: 503 },
  { names: /auth|permission|api.?key|\b40[13]\b/i, advice: "Check the credentials and their permissions" },
  { names: /context.?(length|window)|too.?large|\b413\b/i, advice: "Send a shorter conversation" },
  { names: /invalid|validation|not.?found|\b40[04]\b/i, advice: "Correct the request" },
];

/** The usual shapes of an error. An event of a named type may have an `error` member that is only news. */
export function isErrorEvent(event: unknown): boolean {
  const { type, object, error } = asObject(event);
  return type === "error" || object === "error" || (!type && !!error);
}

/** An error that means "busy" gets the `status` and `headers` that an `http` error would have, to back off on. */
export function providerError(body: unknown, said?: unknown): StreamError {
  const outer = asObject(body);
  const { error = asObject(outer.response).error, message, errorText, detail } = outer;
  const inner = asObject(error);
  const words =
    asText([said, inner.message, error, message, errorText, detail, body].find(asText)) ?? "see this error's body";
  const labels = [inner, outer].flatMap(({ code, type, status }) => [code, type, status]);
  const names = labels.map((label) => asText(label) ?? asCount(label)).join(" ");
  const { advice = "Try again, and if it recurs check the request", status } =
    KINDS.find((kind) => kind.names.test(names)) ?? {};
  const sentence = /[.!?。]\s*$/.test(words) ? words : `${words}.`;
  const nextStep = /try again/i.test(words) ? "" : ` ${advice}.`;
  // `toResponse` sends this.
  const retryAfter = asCount(outer.retryAfter);
  return new StreamError("provider", `The provider reported an error: ${sentence}${nextStep}`, {
    body,
    ...(status && { status }),
    ...(retryAfter !== undefined && { headers: new Headers({ "retry-after": String(retryAfter) }) }),
  });
}

/** What a failure inside a stream looks like to a reader of records. Other errors stay as they are. */
export function asProviderError(error: unknown): unknown {
  if (!(error instanceof StreamError)) return error;
  if (error.code === "syntax" && error.event === "error") return providerError(error.raw);
  // Bare JSON amid SSE is how a server reports an error once it has sent its headers.
  if (error.code !== "format" || !String(error.body).startsWith("{")) return error;
  try {
    return providerError(JSON.parse(error.body as string));
  } catch {
    return providerError(error.body);
  }
}
