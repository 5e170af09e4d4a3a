// Call stacks, read as V8 holds them, so that no text has to be parsed.
import { realm } from './lent.js';

/** @typedef {{name: string, url: string, alias?: string, line: number, column: number, position: number, library?: string, async?: boolean}} Call */

/** @type {any} */
const RealError = realm.Error;
const { captureStackTrace } = RealError;
const MAX_CALLS = 32;
/** Room for the hooks' own frames, which are dropped. */
const OWN_CALLS = 12;

/** @returns {Call[]} the page's calls in progress, innermost first; none if the driver is the caller */
export function callStack() {
  const { prepareStackTrace, stackTraceLimit } = RealError, hadPreparer = 'prepareStackTrace' in RealError;
  /** @type {any} */
  const holder = {};
  /** @type {any[]} */
  let sites;
  try {
    RealError.prepareStackTrace = (/** @type {unknown} */ _error, /** @type {unknown} */ all) => all;
    RealError.stackTraceLimit = MAX_CALLS + OWN_CALLS;
    captureStackTrace(holder);
    sites = holder.stack;
  } finally {
    RealError.stackTraceLimit = stackTraceLimit;
    if (hadPreparer) RealError.prepareStackTrace = prepareStackTrace;
    else delete RealError.prepareStackTrace;
  }
  /** @type {Call[]} */
  const calls = [];
  // Inside the page's own prepareStackTrace, V8 gives text.
  if (!Array.isArray(sites)) return calls;
  // The driver calls its handle from a script with no name.
  if (!sites.at(-1)?.getFileName() && sites.at(-2)?.getScriptNameOrSourceURL() === 'clonegate:driver') sites.pop();
  for (const site of sites) {
    if (!site.getLineNumber() || site.getScriptNameOrSourceURL()?.startsWith('clonegate:')) continue;
    const name = site.getFunctionName() ?? '', url = site.getFileName() ?? '', alias = site.getScriptNameOrSourceURL();
    calls.push({ name, url, alias: alias === url ? undefined : alias, line: site.getLineNumber(), column: site.getColumnNumber(), position: site.getPosition() });
  }
  return calls.slice(0, MAX_CALLS);
}

/** @param {Call[]} stack @returns {string} the same text for the same path through the code */
export function stackKey(stack) {
  return stack.slice(0, 8).map(({ url, line, column }) => `${url}:${line}:${column}`).join();
}
