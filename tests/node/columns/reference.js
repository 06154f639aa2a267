// What `parseColumns` should make of a record, in slow and obvious JavaScript.
//
// JSON.parse would round a number before it could be judged, so here a record is a tree in which a number is
// `{ number: text }` and an object is `{ members: [key, value][] }`, duplicates included.

export const REFUSED = Symbol("refused");

const NUMBER = /^([+-]?)(\d+)(?:\.(\d+))?(?:[eE]([+-]?\d+))?$/;
const ISO = /^(\d{4}-\d\d)(?:(-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?)?$/;

function member(value, key) {
  if (Array.isArray(value)) return /^(0|[1-9]\d*)$/.test(key) ? value[Number(key)] : undefined;
  return value?.members?.findLast(([name]) => name === key)?.[1];
}

/** A key may itself have dots. The longest that leads to a value wins. */
export function find(value, field) {
  const parts = field.split(".");
  for (let count = parts.length; count > 0; count--) {
    const inner = member(value, parts.slice(0, count).join("."));
    const found = count === parts.length || inner === undefined ? inner : find(inner, parts.slice(count).join("."));
    if (found !== undefined) return found;
  }
  return undefined;
}

function float(text, round, most = Number.MAX_VALUE) {
  const held = round(Number(text));
  const isZero = !/[1-9]/.test(text.split(/e/i)[0]);
  return Math.abs(held) <= most && (held !== 0 || isZero) ? held : REFUSED;
}

function integer(text, bits) {
  const [, sign, whole, fraction = "", written = "0"] = NUMBER.exec(text);
  const digits = BigInt(sign + whole + fraction);
  const exponent = Number(written) - fraction.length;
  if (digits === 0n) return 0n;
  if (Math.abs(exponent) > 1000) return REFUSED;
  const scale = 10n ** BigInt(Math.abs(exponent));
  if (exponent < 0 && digits % scale !== 0n) return REFUSED;
  const value = exponent < 0 ? digits / scale : digits * scale;
  return BigInt.asIntN(bits, value) === value ? value : REFUSED;
}

function time(text) {
  const [, month, day = "-01", clock = "00:00", zone = "Z"] = ISO.exec(text) ?? [];
  const milliseconds = Date.parse(`${month}${day}T${clock}${zone}`);
  // Date.parse takes February 30 for a day in March.
  const isRealDay = !Number.isNaN(milliseconds) && new Date(month + day).toISOString().startsWith(month + day);
  return isRealDay ? milliseconds : REFUSED;
}

/** A cell, `null` for a gap, or `REFUSED`. */
export function cellOf(value, type) {
  if (value === undefined || value === null) return null;
  if (type === "string" || type === "category") return typeof value === "string" ? value : REFUSED;
  if (value === "") return null;
  if (type === "boolean") return typeof value === "boolean" ? Number(value) : REFUSED;
  if (type === "time" && typeof value === "string") return time(value);
  const text = typeof value === "string" ? value : value.number;
  if (!NUMBER.test(text)) return REFUSED;
  if (type === "time") return float(text, Number, 8.64e15);
  if (type === "float64") return float(text, Number);
  if (type === "float32") return float(text, Math.fround);
  const whole = integer(text, type === "int32" ? 32 : 64);
  return type === "int32" && whole !== REFUSED ? Number(whole) : whole;
}

/** A row, or the name of the first column that refuses the record. */
export function rowOf(record, columns) {
  const entries = Object.entries(columns);
  const takesArrays = entries.some(([, { field }]) => /^(0|[1-9]\d*)(\.|$)/.test(field));
  if (!(record?.members || (takesArrays && Array.isArray(record)))) return entries[0][0];
  const row = entries.map(([, { field, type }]) => cellOf(find(record, field), type));
  return entries[row.indexOf(REFUSED)]?.[0] ?? row;
}
