import { Dictionary, Float64, Int32, makeBuilder, makeData, makeVector, Table, Utf8, type Vector } from "apache-arrow";
import { parseColumns } from "json-sluice";

/** `vectorFromArray` would do too, but it needs `eval`, which a page's policy may forbid. */
function encodeStrings(values: readonly string[]): Vector<Utf8> {
  const builder = makeBuilder({ type: new Utf8() });
  for (const value of values) builder.append(value);
  return builder.finish().toVector();
}

export const readFlights = (url: URL) =>
  parseColumns(url, { columns: { delay: "float64", seats: "int32", origin: "category" }, accumulate: true });

type Flights = ReturnType<typeof readFlights> extends AsyncIterable<infer Batch> ? Batch : never;

/** The Arrow table shares its buffers with `flights`. Without a `nullBitmap`, a gap in `seats` would be read as 0. */
export function toArrow({ length, columns: { delay, seats, origin }, valid }: Flights) {
  return new Table({
    delay: makeVector(makeData({ type: new Float64(), length, data: delay, nullBitmap: valid.delay })),
    seats: makeVector(makeData({ type: new Int32(), length, data: seats, nullBitmap: valid.seats })),
    origin: makeVector(
      makeData({
        type: new Dictionary(new Utf8(), new Int32()),
        length,
        data: origin.codes,
        nullBitmap: valid.origin,
        dictionary: encodeStrings(origin.values),
      }),
    ),
  });
}
