// The headless browser refuses full screen, because a frame drawn on request never ends while its window changes size.
// The page is still told that it may ask, so that it shows its usual controls, and each request is compared as a dialog is.
import { apply, hook, hookProperty, tellDriver } from './base.js';

export function installFullscreen() {
  for (const name of ['fullscreenEnabled', 'webkitFullscreenEnabled']) {
    hookProperty(Document.prototype, name, { get: (original, self) => apply(original, self, []) || Boolean(self.featurePolicy?.allowsFeature('fullscreen')) });
  }
  for (const name of ['requestFullscreen', 'webkitRequestFullscreen', 'webkitRequestFullScreen']) {
    hook(Element.prototype, name, (original, element, args) => {
      tellDriver('fullscreen', element.localName);
      return apply(original, element, args);
    });
  }
}
