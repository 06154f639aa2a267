// The engine of `parseColumns`. Its core reads plain records too.

import { columnCore } from "./code/embedded-columns.js";
import { Engine } from "./engine.js";

export { buffersOf, ColumnReader } from "./columns-reader.js";

export const columnEngine = /* @__PURE__ */ new Engine(columnCore);
