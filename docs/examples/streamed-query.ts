import { queryOptions, experimental_streamedQuery as streamedQuery } from "@tanstack/react-query";
import { parse } from "json-sluice";

/** For `useQuery`. Its `data` is a list of batches, which `data.flat()` joins. Joining them at each write is quadratic. */
export function rowsQuery<Row>(url: string) {
  return queryOptions({
    queryKey: ["rows", url],
    queryFn: streamedQuery({
      // The signal closes the request when the query is cancelled, or loses its last observer.
      streamFn: ({ signal }) =>
        parse<Row>(fetch(url, { signal }), { path: "$.rows[*]", required: true, batch: true, signal }),
    }),
    structuralSharing: false,
  });
}
