import { fetchStream, JsonStringifyStream } from "json-sluice";

interface Outcome {
  _id: string;
  status: number;
  error?: { type: string; reason: string };
}

/** Indexes documents, and yields those that were refused: the bulk API answers 200 even then. */
export async function bulkIndex(indexUrl: string, documents: { id: string }[]): Promise<AsyncIterable<Outcome>> {
  const lines = new ReadableStream<object>({
    start(controller) {
      for (const document of documents) {
        controller.enqueue({ index: { _id: document.id } });
        controller.enqueue(document);
      }
      controller.close();
    },
  });
  // A Blob can be sent from every browser. In Node.js, the stream itself can be the body.
  const body = await new Response(lines.pipeThrough(new JsonStringifyStream())).blob();

  return fetchStream<Outcome>(`${indexUrl}/_bulk`, {
    method: "POST",
    headers: { "content-type": "application/x-ndjson" },
    body,
    path: "$.items[*].index",
    required: true,
    where: { error: { $exists: true } },
  });
}
