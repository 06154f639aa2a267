/** A stream that takes a chunk only when its reader asks. With nothing queued, a failure drops nothing. */
export function streamOf(
  chunks: AsyncIterator<Uint8Array>,
  cancel?: UnderlyingSourceCancelCallback,
): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await chunks.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  return new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
}

/**
 * The same response, with its body's chunks passed through `relay`. It reads only when its own reader asks, so what
 * the relay has seen is exactly what the parser has been given.
 */
export function relayBody(
  response: Response,
  relay: (chunks: AsyncIterable<Uint8Array>) => AsyncIterator<Uint8Array>,
): Response {
  const reader = response.body?.getReader();
  if (!reader) return response;
  const next = (): Promise<IteratorResult<Uint8Array>> => reader.read() as Promise<IteratorResult<Uint8Array>>;
  const relayed = relay({ [Symbol.asyncIterator]: () => ({ next }) });
  return new Response(
    streamOf(relayed, (reason) => reader.cancel(reason)),
    response,
  );
}
