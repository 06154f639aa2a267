// Writes an export for the static copy, off the page's thread.

import { type Export, writeExport } from "../api/table.js";

addEventListener("message", ({ data }: MessageEvent<Export>) => postMessage(writeExport(data)));
