// With font-display: fallback or optional, the browser gives up on a font by the real clock. In page time every font comes at once.
import { apply, hookProperty, realm } from './base.js';

const realDisplay = Object.getOwnPropertyDescriptor(realm.FontFace?.prototype ?? {}, 'display');
/** What each face that was changed had said. @type {WeakMap<FontFace, string>} */
const declaredDisplays = new WeakMap();
let facesSeen = 0;

/** Takes the deadline off each face that has not loaded yet. */
export function waitForFonts() {
  const { fonts } = document;
  if (fonts.size === facesSeen && fonts.status !== 'loading') return;
  facesSeen = fonts.size;
  for (const face of fonts) {
    if (declaredDisplays.has(face) || !['fallback', 'optional'].includes(face.display)) continue;
    declaredDisplays.set(face, face.display);
    realDisplay?.set?.call(face, 'swap');
  }
}

export function installFonts() {
  hookProperty(FontFace.prototype, 'display', { get: (original, face) => declaredDisplays.get(face) ?? apply(original, face, []) });
}
