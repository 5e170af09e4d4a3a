// Connects the protocol's own client to the server that the spec describes in its one argument.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

/** @type {{command?: string, url?: string, token?: string, dir: string, site: string}} */
export const setting = JSON.parse(process.argv[2]);

/** Opens a session. With `answer` the client offers elicitation, and answers by it. */
export async function connect(answer) {
  const client = new Client({ name: 'spec', version: '1' }, { capabilities: answer ? { elicitation: {} } : {} });
  if (answer) client.setRequestHandler(ElicitRequestSchema, (request) => answer(request.params));
  const transport = setting.url
    ? new StreamableHTTPClientTransport(new URL(setting.url), { requestInit: { headers: { Authorization: `Bearer ${setting.token}` } } })
    : new StdioClientTransport({ command: setting.command, args: ['serve'], env: process.env });
  const complaints = [];
  client.onerror = (error) => complaints.push(error.message);
  await client.connect(transport);
  // From here on the client checks each result against its tool's output schema.
  const { tools } = await client.listTools();
  const raw = (name, args, options) => client.callTool({ name, arguments: args }, undefined, { timeout: 600_000, ...options });
  return {
    client,
    tools,
    complaints,
    raw,
    async call(name, args, options) {
      const result = await raw(name, args, options);
      assert.ok(!result.isError, `${name}: ${result.content[0].text}`);
      return result.structuredContent;
    },
    async refusal(name, args) {
      const result = await raw(name, args);
      assert.equal(result.isError, true, `${name} was not refused`);
      return result.content[0].text;
    },
    async close() {
      await transport.terminateSession?.();
      await client.close();
    },
  };
}

/** Waits until `holds` does, and fails with `what` if it never does. */
export async function until(what, holds) {
  for (const deadline = Date.now() + 120_000; !(await holds()); await sleep(25)) {
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
  }
}

/** Asks the site how many requests it is holding open. */
export async function hanging() {
  return (await fetch(`${setting.site}/hanging`)).json();
}
