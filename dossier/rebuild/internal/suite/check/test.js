// Stands in for support/test.js during the mutation check: it collects the tests and runs none.

/** @type {Map<string, Function>} */
export const bodies = new Map();

/**
 * @param {string} name
 * @param {Function} body
 */
export function test(name, body) {
  bodies.set(name, body);
}
