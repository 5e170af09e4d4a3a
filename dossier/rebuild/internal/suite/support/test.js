// vitest's test, with a client for the server at APP_URL.
import { test as plain } from 'vitest';
import { App } from './app.js';

/**
 * @param {string} name
 * @param {(app: App) => Promise<void>} body
 */
export function test(name, body) {
  plain(name, async () => {
    const app = new App(process.env.APP_URL);
    try {
      await body(app);
    } finally {
      await app.tidy();
    }
  });
}
