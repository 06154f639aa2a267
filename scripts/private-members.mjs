// A build plugin that turns `#private` members into plain properties with short names.
//
// A bundler that targets ES2021 or earlier, as Vite 6 does by default, turns each private member into a WeakMap, and
// the parser then runs seven times slower. Plain properties cost the same under every target. The names are short
// because an application's minifier shortens private names, and not properties.
//
// Private names may repeat between a class and its parent, and properties may not. So each generation of classes has a
// prefix. A class's parent is found by following its module's imports, since names of classes repeat across the source.

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseAst } from "rolldown/parseAst";

/** @typedef {{ type: string, start: number, end: number, [member: string]: any }} Node */

const LETTERS = "etnisrolacdhupfmgybvwkxzjqETNISROLACDHUPFMGYBVWKXZJQ";
const PREFIXES = ["_", "$", "_$", "$_"];
/** The parents that are the platform's. They have no member that a prefix could clash with. */
const isPlatformClass = (/** @type {string} */ name) => name in globalThis || name === "HTMLElement";

/**
 * @param {string} file
 * @returns {Node}
 */
const parseFile = (file, code = readFileSync(file, "utf8")) =>
  parseAst(code, { lang: file.endsWith(".tsx") ? "tsx" : "ts" });

/**
 * The source file that an import in `file` names.
 * @param {string} file
 * @param {string} specifier
 */
function resolveImport(file, specifier) {
  const base = join(dirname(file), specifier.replace(/\.js$/, ""));
  return existsSync(`${base}.tsx`) ? `${base}.tsx` : `${base}.ts`;
}

/**
 * The class or the initial value that `name` stands for at the top of `file`, through imports and re-exports.
 * @param {string} name
 * @param {string} file
 * @returns {{ node: Node, file: string } | undefined}
 */
function lookUp(name, file) {
  for (const statement of parseFile(file).body) {
    const declaration = statement.declaration ?? statement;
    if (declaration.type === "ClassDeclaration" && declaration.id.name === name) return { node: declaration, file };
    const variable = declaration.declarations?.find((/** @type {Node} */ { id }) => id.name === name);
    if (variable) return { node: variable.init, file };
    if (!statement.source?.value.startsWith(".")) continue;

    const from = resolveImport(file, statement.source.value);
    const link = statement.specifiers?.find((/** @type {Node} */ each) => (each.exported ?? each.local).name === name);
    if (link) return lookUp((link.imported ?? link.local).name, from);
    const found = statement.type === "ExportAllDeclaration" && lookUp(name, from);
    if (found) return found;
  }
  return undefined;
}

/**
 * How many classes of the source an expression's class is made of: itself, if it is ours, and its ancestors.
 * @param {Node | null} node
 * @param {string} file
 * @returns {number}
 */
function lineageLength(node, file) {
  if (!node) return 0;
  switch (node.type) {
    case "ClassDeclaration":
    case "ClassExpression":
      return 1 + lineageLength(node.superClass, file);
    case "TSAsExpression":
    case "TSSatisfiesExpression":
      return lineageLength(node.expression, file);
    case "ConditionalExpression":
      return Math.max(lineageLength(node.consequent, file), lineageLength(node.alternate, file));
    case "LogicalExpression":
      return Math.max(lineageLength(node.left, file), lineageLength(node.right, file));
    case "MemberExpression":
      if (node.object.name === "globalThis") return 0;
      break;
    case "Identifier": {
      const found = lookUp(node.name, file);
      if (found) return lineageLength(found.node, found.file);
      if (isPlatformClass(node.name)) return 0;
    }
  }
  throw new Error(`The parent class at offset ${node.start} of ${file} cannot be told from the source.`);
}

/**
 * @param {Node} node A class.
 * @param {string} file
 */
function propertiesOf({ superClass, body }, file) {
  /** @type {Node[]} */
  const members = body.body;
  const names = [...new Set(members.filter(({ key }) => key?.type === "PrivateIdentifier").map(({ key }) => key.name))];
  if (names.length === 0) return [];
  const prefix = PREFIXES[lineageLength(superClass, file)];
  if (prefix === undefined || names.length > LETTERS.length) {
    throw new Error(`No plain names are to be had for the class with #${names[0]} in ${file}.`);
  }
  return names.map((name, index) => /** @type {const} */ ([name, `${prefix}${LETTERS[index]}`]));
}

/**
 * Each private name under `node`, with the property that takes its place.
 * @param {Node} node
 * @param {Map<string, string>} properties Those of the classes around `node`.
 * @param {string} file
 * @returns {{ start: number, end: number, property: string }[]}
 */
function renamings(node, properties, file) {
  if (node.left?.type === "PrivateIdentifier") throw new Error(`"#${node.left.name} in" has no plain equivalent.`);
  if (node.type === "PrivateIdentifier") return [{ ...node, property: `${properties.get(node.name)}` }];
  const isClass = node.type === "ClassDeclaration" || node.type === "ClassExpression";
  const inScope = isClass ? new Map([...properties, ...propertiesOf(node, file)]) : properties;
  const children = Object.values(node).flat();
  return children.filter((child) => child?.type).flatMap((child) => renamings(child, inScope, file));
}

/**
 * @param {string} code The TypeScript of `file`.
 * @param {string} file
 */
export function withPlainMembers(code, file) {
  const edits = renamings(parseFile(file, code), new Map(), file).sort((a, b) => a.start - b.start);
  const pieces = edits.map(({ start, property }, index) => code.slice(edits[index - 1]?.end ?? 0, start) + property);
  return pieces.join("") + code.slice(edits.at(-1)?.end ?? 0);
}

/** @type {import("rolldown").Plugin} */
export const plainMembers = {
  name: "plain-members",
  transform: { filter: { id: /\.tsx?$/, code: ".#" }, handler: withPlainMembers },
};
