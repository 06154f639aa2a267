// What lets the element be moved into another document.

/** The window that a node is in now. After a move into an iframe or a pop-up, that is not the one that ran this code. */
export const windowOf = (node: Element): typeof globalThis => node.ownerDocument.defaultView ?? globalThis;

/**
 * Preact makes each element with its parent's `customElementRegistry`. In a shadow tree that has been moved to another
 * document, Chromium still gives the old document's, and then refuses it. The viewer has no use for a registry.
 */
export function hideRegistries(root: ShadowRoot): void {
  for (const node of [root, ...root.querySelectorAll("*")]) {
    Object.defineProperty(node, "customElementRegistry", { value: undefined });
  }
}
