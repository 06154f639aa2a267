// The slow and obvious way to do what `path`, `where` and `pick` do.

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const typeOf = (value) => (value === null ? "null" : typeof value).replace("bigint", "number");

/** A container's members by key. An item's key is its index. */
const keyed = (value) => (typeof value === "object" ? { ...value } : {});

/** The value at a dotted name, where a longer literal key beats nesting. */
function lookUp(container, field) {
  const value = keyed(container);
  if (Object.hasOwn(value, field)) return value[field];
  return Object.keys(value)
    .filter((key) => field.startsWith(`${key}.`))
    .sort((a, b) => b.length - a.length)
    .map((key) => lookUp(value[key], field.slice(key.length + 1)))
    .find((found) => found !== undefined);
}

const comparing = (test) => (value, operand) => typeOf(value) === typeOf(operand) && test(value, operand);
const equals = comparing((a, b) => a <= b && a >= b);

const OPERATORS = {
  $eq: equals,
  $ne: (value, operand) => !equals(value, operand),
  $gt: comparing((a, b) => a > b),
  $gte: comparing((a, b) => a >= b),
  $lt: comparing((a, b) => a < b),
  $lte: comparing((a, b) => a <= b),
  $in: (value, operands) => operands.some((operand) => equals(value, operand)),
  $nin: (value, operands) => !OPERATORS.$in(value, operands),
  $exists: (value, exists) => (value !== undefined) === exists,
  $contains: (value, part) => typeof value === "string" && value.includes(part),
  $not: (value, condition) => !passes(value, condition),
};

function passes(value, condition) {
  if (!isObject(condition)) return equals(value, condition);
  return Object.entries(condition).every(([name, operand]) => OPERATORS[name](value, operand));
}

export function matches(value, where) {
  return Object.entries(where).every(([key, condition]) => {
    if (key === "$and") return condition.every((inner) => matches(value, inner));
    if (key === "$or") return condition.some((inner) => matches(value, inner));
    return key === "$not" ? !matches(value, condition) : passes(lookUp(value, key), condition);
  });
}

export function picked(value, fields) {
  const members = Object.entries(keyed(value)).flatMap(([key, member]) => {
    if (fields.includes(key)) return [[key, member]];
    const below = fields.filter((field) => field.startsWith(`${key}.`)).map((field) => field.slice(key.length + 1));
    const inner = picked(member, below);
    return Object.keys(inner).length > 0 ? [[key, inner]] : [];
  });
  return Object.fromEntries(members);
}

/** The labels and texts of a container's members. JSON.parse would drop duplicates and reorder integer keys. */
function membersOf(text) {
  const members = [];
  let [depth, start, key] = [0, 0, undefined];
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[[\]{},:]/g)) {
    if (depth === 1 && /^[\]},:]/.test(token)) {
      const part = text.slice(start, index).trim();
      if (token === ":") key = JSON.parse(part);
      else if (part) members.push([key ?? members.length, part]);
    }
    if (/^[[{]/.test(token) ? depth++ === 0 : depth === 1 && /^[,:]/.test(token)) start = index + 1;
    if (/^[\]}]/.test(token)) depth--;
  }
  return members;
}

/** Each match of a path: its value, its steps, and the rank of each step among its siblings, for text order. */
export function located(text, [step, ...later]) {
  if (step === undefined) return [{ value: JSON.parse(text), path: [], ranks: [] }];
  return membersOf(text).flatMap(([label, member], rank) => {
    const inner = step === null || step === label ? located(member, later) : [];
    return inner.map(({ value, path, ranks }) => ({ value, path: [label, ...path], ranks: [rank, ...ranks] }));
  });
}

/** The values that a path selects. A step is a key, an index, or `null` for any. */
export const selected = (text, steps) => located(text, steps).map(({ value }) => value);
