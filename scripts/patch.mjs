// Edits text that another tool wrote. A new version of that tool may write it differently, and an edit that then did
// nothing would go unnoticed until a user met its absence.

/**
 * Replaces every match, and throws if there is none.
 * @param {string} text
 * @param {string | RegExp} pattern A regular expression must be global.
 * @param {string} replacement
 * @param {string} owner Whose text it is, for the error.
 */
export function patch(text, pattern, replacement, owner) {
  const patched = text.replaceAll(pattern, () => replacement);
  if (patched === text) throw new Error(`${owner} no longer holds ${pattern}, which the build has to change.`);
  return patched;
}
