// What the driver lends these hooks. The modules are joined into one function, so top-level names are unique across them.

/** @type {any} */
export const realm = globalThis;
/** @type {typeof import('../../../drive/page/main.js').lent} */
const driver = realm.__clonegate.lent;
export const { hook, hookConstructor, hookProperty, listen, clock, allRoots, lineage, rootWatchers, animationWatchers } = driver;
export const { apply, construct, defineProperty } = Reflect;
export const realStringify = JSON.stringify;
export const realMicrotask = queueMicrotask.bind(realm);
export const realPostTask = realm.scheduler.postTask.bind(realm.scheduler);
const realNow = performance.now.bind(performance);

/** Tells this document from every other. The driver seeds all other sources of chance. */
export const documentKey = URL.createObjectURL(new Blob());
URL.revokeObjectURL(documentKey);

/** @returns {number} page time in milliseconds */
export function now() {
  return driver.isVirtual ? clock.now : Math.round(realNow());
}

/** The first failure of a hook. It is reported with the results, and never reaches the page. */
export const trouble = { first: '' };

let hookDepth = 0;
/** @returns {boolean} whether the running code is a hook's */
export const isInHook = () => hookDepth > 0;

/** @param {() => void} work */
export function quietly(work) {
  hookDepth++;
  try {
    work();
  } catch (error) {
    trouble.first ||= String(error);
  } finally {
    hookDepth--;
  }
}

/**
 * Watches the calls of a method that succeed.
 * @param {any} owner @param {string} name @param {(self: any, args: any[], result: any) => void} watcher
 */
export function afterCall(owner, name, watcher) {
  hook(owner, name, (original, self, args) => {
    const result = apply(original, self, args);
    quietly(() => watcher(self, args, result));
    return result;
  });
}

/** @param {any} owner @param {string} name @param {(self: any, value: any) => void} watcher */
export function afterSet(owner, name, watcher) {
  hookProperty(owner, name, {
    set(original, self, args) {
      apply(original, self, args);
      quietly(() => watcher(self, args[0]));
    },
  });
}

/** @param {(root: Document | ShadowRoot) => void} watcher is given the document, and each shadow root as it becomes known */
export function eachRoot(watcher) {
  watcher(document);
  rootWatchers.push(watcher);
}
