// The speed suites. They run in any browser, for `npm run bench` and for the demo's benchmark page.

import { array } from "./array.js";
import type { Suite } from "./measure.js";
import { libraries, ndjson } from "./ndjson.js";
import { partial } from "./partial.js";
import { sse } from "./sse.js";
import { where } from "./where.js";

export { generateSamples } from "./generate.js";
export { type Comparison, geometricMean, type Row, ratio, type Settings, type Suite } from "./measure.js";

export const suites: Suite[] = [ndjson, where, sse, partial, array, libraries];
