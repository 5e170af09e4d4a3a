// Runs one test after another as clonegate asks, so that a mutant does not cost a start of vitest.
import { readdirSync } from 'node:fs';
import { test } from 'vitest';
import { App } from '../support/app.js';
import { bodies } from '../support/test.js';

test('the mutation check', { timeout: 0 }, async () => {
  const folder = new URL('../visible/', import.meta.url);
  for (const file of readdirSync(folder)) await import(/* @vite-ignore */ `../visible/${file}`);

  const clonegate = new App(process.env.CHECK_URL, 24 * 3600_000);
  for (let failure = ''; ; ) {
    const { body: order } = await clonegate.send('POST', '/', { json: { failure } });
    if (!order.name) return;
    const app = new App(order.url, order.timeout);
    failure = await bodies.get(order.name)(app).then(() => '', (error) => String(error?.message || error));
    await app.tidy();
  }
});
