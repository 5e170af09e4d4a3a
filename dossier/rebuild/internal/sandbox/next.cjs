// Keeps the habits of Next.js's dev server out of what is recorded.
'use strict';
const Module = require('node:module');

// It drops a route that has been idle for a minute, and forgets the app's
// state when it compiles it again. That would happen in the middle of a recording.
const { setInterval } = globalThis;
Object.assign(globalThis, {
  setInterval: (/** @type {any} */ callback, /** @type {any[]} */ ...rest) =>
    setInterval(String(callback).includes('disposeInactiveEntries') ? () => {} : callback, ...rest),
});

/**
 * It draws a badge on each page, at moments of its own. No rebuild could be held to that.
 * @param {{devIndicators?: any}} config
 */
function withoutBadge(config) {
  const hasSwitches = config.devIndicators && 'buildActivity' in config.devIndicators; // before 15.2
  config.devIndicators = hasSwitches ? { ...config.devIndicators, buildActivity: false, appIsrStatus: false } : false;
  return config;
}

const modules = /** @type {any} */ (Module.prototype);
const { load } = modules;
modules.load = function (/** @type {string} */ file) {
  load.call(this, file);
  const loadConfig = /[\\/]next[\\/]dist[\\/]server[\\/]config\.js$/.test(file) && this.exports.default;
  if (loadConfig) {
    this.exports = { ...this.exports, __esModule: true, default: (/** @type {any[]} */ ...args) => loadConfig(...args).then(withoutBadge) };
  }
};
