import { once } from 'node:events';
import { createServer } from 'node:http';
import { sandboxWorks } from '../support/sandbox-works';
import { calls, says } from '../support/world';
import { expect, test } from './support/app';

test.skip(process.platform !== 'linux' || !sandboxWorks, 'Only Linux has a private network');

test("a job's server is a link, and the user's own opens with one approval", async ({ launch }) => {
  const users = createServer((_, response) => response.end('rows')).listen(0, '127.0.0.1');
  await once(users, 'listening');
  const { port } = users.address();
  const serve = `require('http').createServer((_, out) => out.end('page')).listen(${port})`;
  const { window, world, page } = await launch({
    files: { 'serve.cjs': serve },
    settings: { sandbox: {} },
    script: [
      calls('job_start', { command: `'${process.execPath}' serve.cjs` }),
      says('It runs.'),
      calls('bash', { command: `curl -sS localhost:${port}`, reach: `localhost:${port}` }),
    ],
  });
  await window.send('Start it');
  await window.terminal.getByRole('button', { name: /^Job 1/ }).click();
  const address = await window.terminal.getByRole('link').getAttribute('href');
  expect(await (await fetch(address)).text()).toBe('page');
  await expect(window.terminal).toContainText(`(${port} was taken)`);
  await window.button('Stop job 1').click();
  await expect(window.terminal.getByRole('link')).toBeHidden();

  await window.send('Ask the database');
  await expect(page.getByRole('alertdialog', { name: 'Open this local port?' })).toBeVisible();
  await page.getByRole('button', { name: 'Always', exact: true }).click();
  await expect.poll(() => world.results.at(-1)).toBe('rows');
  users.close().closeAllConnections();
});
