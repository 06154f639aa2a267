// Importing this entry defines <json-log-viewer>. On a server it does nothing.

import { JsonLogViewer } from "./element.js";

const TAG = "json-log-viewer";

declare global {
  interface HTMLElementTagNameMap {
    [TAG]: JsonLogViewer;
  }
}

if (typeof customElements !== "undefined" && !customElements.get(TAG)) customElements.define(TAG, JsonLogViewer);

export type {
  Cell,
  CellRenderer,
  Chip,
  OpenOptions,
  Range,
  RowKey,
  ViewerEventMap,
  ViewerSource,
  ViewState,
} from "./types.js";
export { JsonLogViewer };
