// Makes 200 mixed calls from 8 clients at once, and prints how many it made. The spec has captured shop.archive.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { connect, hanging, setting, until } from './session.mjs';

const { dir, site } = setting;
const local = { allowPrivateNetwork: true, onlyHosts: ['127.0.0.1'] };
const archive = join(dir, 'shop.archive');
const repoPath = join(dir, 'repo', 'shop');

async function cancelled(session, n) {
  const control = new AbortController();
  const args = { target: `${site}/hang`, outDir: join(dir, `cancelled-${n}`), maxSeconds: 600, ...local };
  const outcome = assert.rejects(session.raw('check_equivalence', args, { signal: control.signal }), /cancelled by the spec/);
  await until('a page hangs', hanging);
  control.abort('cancelled by the spec');
  await outcome;
}

const heavy = [
  async (s) => assert.equal((await s.call('capture_page', { url: `${site}/`, outDir: join(dir, 'second.archive'), ...local })).url, `${site}/`),
  async (s) => assert.deepEqual((await s.call('replay_page', { archive })).aborted, []),
  async (s) => assert.equal((await s.call('extract_behaviour', { archive })).nodes.length, 1),
  async (s) => assert.equal((await s.call('check_equivalence', { target: `${site}/`, passes: 1, ...local })).verdict, 'PASS'),
  async (s) => assert.equal((await s.call('run_mutations', { path: join(dir, 'module') })).verdict, 'PASS'),
  async (s) => assert.equal((await s.call('crawl_site', { url: `${site}/price`, repoPath, maxPages: 1, allowPrivateNetwork: true })).routesVisited, 1),
  async (s) => assert.match(await s.refusal('check_equivalence', { target: `${site}/` }), /allowPrivateNetwork/),
  cancelled,
];

const light = [
  async (s) => assert.equal((await s.call('ingest_repo', { path: repoPath })).routes, 2),
  async (s) => assert.equal((await s.call('inspect_archive', { path: archive })).complete, true),
  async (s) => assert.ok((await s.call('get_case_queue', { repoPath, interactive: true })).open > 0),
  async (s) => assert.ok((await s.call('flag_known_bug', { repoPath, description: 'GET /stock is always empty' })).bug.id),
  async (s) => assert.match(await s.refusal('resolve_case', { repoPath, id: 'none', decision: 'bug' }), /none/),
  async (s) => assert.match(await s.refusal('inspect_archive', { path: join(dir, 'absent') }), /absent/),
];

let calls = 0;
await Promise.all(
  heavy.map(async (slow, n) => {
    const session = await connect(n % 2 ? () => ({ action: 'decline' }) : undefined);
    for (let i = 0; i < 25; i++, calls++) await (i === 1 + 3 * n ? slow : light[i % light.length])(session, n);
    // Some clients leave without a word.
    await (n < 4 ? session.close() : session.client.close());
  }),
);
console.log(`${calls} calls`);
