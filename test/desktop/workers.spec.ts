import { createServer } from 'node:http';
import { once } from 'node:events';
import { calls, says } from '../support/world';
import { expect, test } from './support/app';

test("the pool's threads load their code from the app's archive", async ({ launch }) => {
  const site = createServer((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<h1>Heron</h1>'),
  );
  await once(site.listen(0, '127.0.0.1').unref(), 'listening');
  const host = `127.0.0.1:${site.address().port}`;
  const { world, window } = await launch({
    settings: { permissions: { allow: [`web_fetch(${host})`] } },
    script: [calls('web_fetch', { url: `http://${host}` }), says('Fetched.')],
  });
  await window.send('Fetch it');
  await expect(window.log).toContainText('Fetched.');
  site.close();
  expect(world.results).toEqual(['# Heron']);
});
