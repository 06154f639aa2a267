import { windowOf } from "../window.js";
import controls from "./controls.css?raw";
import fields from "./fields.css?raw";
import frame from "./frame.css?raw";
import patterns from "./patterns.css?raw";
import rows from "./rows.css?raw";
import theme from "./theme.css?raw";

const sheets = new WeakMap<Document, CSSStyleSheet>();

/**
 * One sheet for all the viewers of a document, which refuses a sheet made for another. Unlike a `<style>` element, a
 * constructed sheet needs nothing of the page's policy.
 */
export function styleSheetFor(element: Element): CSSStyleSheet {
  let sheet = sheets.get(element.ownerDocument);
  if (!sheet) {
    sheet = new (windowOf(element).CSSStyleSheet)();
    sheet.replaceSync([theme, controls, frame, rows, fields, patterns].join("\n"));
    sheets.set(element.ownerDocument, sheet);
  }
  return sheet;
}
