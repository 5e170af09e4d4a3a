// Drives every tool, with progress, cancellation and elicitation.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, hanging, setting, until } from './session.mjs';

const { dir, site } = setting;
const local = { allowPrivateNetwork: true, onlyHosts: ['127.0.0.1'] };
const answers = [];
const questions = [];
const session = await connect((question) => {
  questions.push(question);
  return answers.shift();
});
const called = new Set();

async function call(name, args) {
  called.add(name);
  return session.call(name, args);
}

/** Calls a tool that must report its start, and returns the whole reply. */
async function callSlow(name, args) {
  called.add(name);
  const beats = [];
  const reply = await session.raw(name, args, { onprogress: (beat) => beats.push(beat) });
  assert.ok(!reply.isError, `${name}: ${reply.content[0].text}`);
  assert.ok(beats.some((beat) => beat.message === `${name} has started`), name);
  assert.ok(beats.every((beat, i) => i === 0 || beat.progress > beats[i - 1].progress), name);
  return reply;
}

/** Starts a call, pings once `running` holds and progress has repeated, and cancels the call. */
async function cancel(name, args, running) {
  const control = new AbortController();
  let beats = 0;
  const outcome = assert.rejects(session.raw(name, args, { signal: control.signal, onprogress: () => beats++ }), /cancelled by the spec/);
  await until(`${name} runs`, async () => beats >= 2 && (await running()));
  await session.client.ping();
  control.abort('cancelled by the spec');
  await outcome;
}

async function archives() {
  const archive = join(dir, 'shop.archive');
  const captured = (await callSlow('capture_page', { url: `${site}/`, outDir: archive, ...local })).structuredContent;
  assert.equal(captured.termination.outcome, 'complete');
  assert.ok(existsSync(captured.har));
  assert.equal((await call('inspect_archive', { path: archive })).integrity.ok, true);
  assert.deepEqual((await callSlow('replay_page', { archive })).structuredContent.aborted, []);
  const { nodes } = (await callSlow('extract_behaviour', { archive })).structuredContent;
  assert.deepEqual(nodes.map((node) => [node.name, node.timing.durationMs]), [['fade', 200]]);
  assert.match(await session.refusal('capture_page', { url: `${site}/`, outDir: join(dir, 'refused') }), /allowPrivateNetwork/);
  assert.match(await session.refusal('replay_page', { path: archive }), /no argument "path"; replay_page takes archive/);
  return archive;
}

async function failedGate(archive) {
  const args = { target: archive, against: `${site}/copy`, passes: 1, differenceImage: true, ...local };
  const { structuredContent: report, content } = await callSlow('check_equivalence', args);
  assert.equal(report.verdict, 'FAIL');
  const [summary, image, link] = content;
  assert.match(summary.text, /^<untrusted-data>\nFAIL[^]*\n1\. text of #row[^]*Not everything is shown: .*residual shows \d+ of \d+/);
  assert.equal(summary.text.split('</untrusted-data>').length, 2, 'the page closed the fence');
  assert.equal(Buffer.from(image.data, 'base64').toString('latin1', 1, 4), 'PNG');
  assert.ok(JSON.stringify(report).length + summary.text.length <= 28_000);

  const whole = JSON.parse((await session.client.readResource({ uri: link.uri })).contents[0].text);
  const paged = [];
  for (let offset = 0; offset !== undefined; ) {
    const page = await call('check_equivalence', { ...args, resultId: report.leftOut.resultId, list: 'residual', offset });
    paged.push(...page.residual);
    offset = page.leftOut.lists.find(({ list }) => list === 'residual').nextOffset;
  }
  assert.ok(paged.length > report.residual.length);
  assert.deepEqual(paged, whole.residual);
}

async function baselines() {
  const baseline = join(dir, 'baseline');
  const recording = (await callSlow('record_baseline', { url: `${site}/price`, outDir: baseline, ...local })).structuredContent;
  assert.deepEqual([recording.journeys, recording.gaps], [1, []]);
  for (const [target, text] of [[baseline, '10'], [join(dir, 'shop.archive'), 'Shop']]) {
    const { structuredContent: page, content } = await callSlow('view_page', { target });
    assert.match(page.outline.find((line) => line.text === text).box, /^8 [\d. ]+$/);
    assert.ok(content.some(({ type }) => type === 'image'));
  }
  const { outline } = await call('view_page', { target: join(dir, 'shop.archive'), selector: 'h1' });
  assert.deepEqual(outline.map((line) => line.role ?? line.text), ['heading', 'Shop']);
  assert.match(outline[0].styles, /font-size: 32px/);
  assert.match(await session.refusal('view_page', { target: baseline, step: 99 }), /no step 99; give one from 0/);
  assert.equal((await callSlow('check_baseline', { baseline, against: `${site}/price`, ...local })).structuredContent.verdict, 'PASS');
  const { causes } = await call('check_baseline', { baseline, against: `${site}/price?dear`, compare: 'visible', ...local });
  assert.match(causes[0].hints, /^body "10" at 8 8 .* has color: rgb\(0, 0, 0\)/);
}

async function dossier() {
  const root = join(dir, 'repo');
  const repoPath = join(root, 'shop');
  answers.push({ action: 'decline' }, { action: 'accept', content: { choice: '..' } }, { action: 'accept', content: { choice: 'shop' } });
  assert.ok((await call('ingest_repo', { path: root, interactive: true })).monorepoHint);
  assert.ok((await call('ingest_repo', { path: root, interactive: true })).monorepoHint);
  assert.equal((await call('ingest_repo', { path: root, interactive: true })).openCases, 2);
  assert.deepEqual(questions[0].requestedSchema.properties.choice.enum, ['shop']);

  const crawl = await callSlow('crawl_site', { url: `${site}/price`, repoPath, maxPages: 1, allowPrivateNetwork: true });
  assert.equal(crawl.structuredContent.routesVisited, 1);
  assert.match(await session.refusal('generate_spec', { repoPath }), /still open.*resolve_case/);

  answers.push({ action: 'cancel' });
  assert.equal((await call('get_case_queue', { repoPath, interactive: true })).open, 2);
  answers.push({ action: 'accept', content: { choice: 'skip' } }, { action: 'accept', content: { choice: 'bug', note: 'Count it.' } });
  const { open, cases } = await call('get_case_queue', { repoPath, interactive: true });
  assert.equal(open, 1);
  assert.equal((await call('resolve_case', { repoPath, id: cases[0].id, decision: 'intentional' })).status, 'resolved');
  assert.equal((await call('flag_known_bug', { repoPath, description: 'GET /stock is always empty' })).openCases, 0);

  const spec = (await callSlow('generate_spec', { repoPath })).structuredContent;
  assert.ok(spec.mutationsChecked > 0, JSON.stringify(spec));
  assert.ok(existsSync(join(spec.outputDir, 'kickoff-prompt.txt')));
  assert.ok(existsSync((await call('seal_package', { path: spec.outputDir })).sealedDir));
  const judged = (await callSlow('verify_rebuild', { path: spec.outputDir, url: site })).structuredContent;
  assert.deepEqual([judged.verdict, judged.sealed], ['FAIL', true]);
}

function alive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function cancellations() {
  const before = readdirSync(dir);
  await cancel('capture_page', { url: `${site}/hang`, outDir: join(dir, 'cancelled'), maxSeconds: 600, ...local }, hanging);
  await until('the page is closed', async () => !(await hanging()));
  await until('the staged archive is gone', () => readdirSync(dir).length === before.length);

  const path = join(dir, 'module');
  const pid = () => existsSync(join(path, 'pid')) && Number(readFileSync(join(path, 'pid'), 'utf8'));
  writeFileSync(join(path, 'hang'), '');
  await cancel('run_mutations', { path }, pid);
  await until('the test has ended', () => !alive(pid()));
  rmSync(join(path, 'hang'));
}

assert.match(session.client.getInstructions(), /in this order: ingest_repo/);
await failedGate(await archives());
await baselines();
await dossier();
assert.deepEqual(session.complaints, []);
await cancellations();
const mutations = (await callSlow('run_mutations', { path: join(dir, 'module') })).structuredContent;
assert.deepEqual([mutations.verdict, mutations.results[0].status], ['PASS', 'CAUGHT']);

assert.deepEqual([...called].sort(), session.tools.map((tool) => tool.name).sort());
const hinted = (hint) => session.tools.filter((tool) => tool.annotations[hint]).map((tool) => tool.name);
assert.deepEqual(hinted('readOnlyHint'), ['extract_behaviour', 'inspect_archive', 'replay_page', 'view_page']);
await session.close();
