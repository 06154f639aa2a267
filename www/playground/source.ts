// Where the playground's bytes come from: how the page opens each source, and how a program would.

import { SAMPLES } from "../api/samples.js";
import { fetchEndpoint, hasServer } from "../shared/endpoint.js";
import { streamOf } from "../shared/relay.js";
import { templateLiteral, toLiteral } from "./literal.js";

export type SampleId = keyof typeof SAMPLES;

export interface PlaygroundSource {
  /** How many bytes the parser will get, where that is known before it is read. */
  measure?(): Promise<number>;
  open(signal?: AbortSignal): Promise<Response>;
  /** The same source in a program: what it imports and declares, and then the expression to give `parse`. */
  code: { imports?: string; declaration?: string; expression: string };
}

export function sampleSource(id: SampleId): PlaygroundSource {
  const path = `api/samples/${id}`;
  const { pieces, contentType } = SAMPLES[id];
  // A static copy has no endpoint that a program could fetch, so there the code carries the sample's bytes with it.
  const code = hasServer
    ? { expression: `fetch(${toLiteral(new URL(path, location.href).href)})` }
    : {
        declaration: `const text = ${templateLiteral(pieces.join(""))};`,
        expression: `new Blob([text], { type: ${toLiteral(contentType)} })`,
      };
  return { open: (signal) => fetchEndpoint(path, { signal }), code };
}

export function textSource(text: string): PlaygroundSource {
  const blob = new Blob([text]);
  return {
    measure: async () => blob.size,
    open: async () => new Response(blob),
    code: { declaration: `const text = ${templateLiteral(text)};`, expression: "text" },
  };
}

/** Loaded only for a .gz file, since it brings the log's core. */
const loadGzip = () => import("./gzip.js");

/** Reads the file's stream and not the file, since the type that a file is given differs from system to system. */
export function fileSource(file: File): PlaygroundSource {
  const imports = 'import { openAsBlob } from "node:fs";';
  const declaration = `const file = await openAsBlob(${toLiteral(file.name)}); // In a page: input.files[0]`;
  if (!/\.gz$/i.test(file.name)) {
    const code = { imports, declaration, expression: "file.stream()" };
    return { measure: async () => file.size, open: async () => new Response(file.stream()), code };
  }
  const warning =
    "// In a browser, DecompressionStream fails on a second gzip member, and drops its last output when it fails.";
  return {
    measure: async () => (await loadGzip()).unpackedSize(file),
    open: async () => new Response(streamOf((await loadGzip()).unpack(file))),
    code: {
      imports,
      declaration: `${declaration}\n${warning}`,
      expression: 'file.stream().pipeThrough(new DecompressionStream("gzip"))',
    },
  };
}
