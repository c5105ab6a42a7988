// A provider of a test's own, which may pass model requests on to the scripted model.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/**
 * A route's answer is JSON, a text, `{status, body}`, `{forward: url}`, or a function of the request
 * that gives one of these.
 */
export async function startServer(routes) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, 'http://localhost');
    const route = `${incoming.method} ${url.pathname}`;
    const request = { route, url, headers: incoming.headers, body: await text(incoming) };
    requests.push(request);
    const given = routes[route] ?? { status: 404, body: { error: { message: 'No such route' } } };
    const answer = typeof given === 'function' ? await given(request) : given;
    if (answer.forward) {
      const passed = await fetch(answer.forward, { method: 'POST', body: request.body });
      response.writeHead(passed.status, { 'content-type': passed.headers.get('content-type') });
      return response.end(await passed.text());
    }
    const { status, body, headers } = answer.status ? answer : { status: 200, body: answer };
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    routes,
    requests,
    count: (route) => requests.filter((request) => request.route === route).length,
    close() {
      server.closeAllConnections();
      return new Promise((closed) => server.close(closed));
    },
  };
}

export const listOf = (...models) => ({
  object: 'list',
  data: models.map((model) => ({ object: 'model', ...(model.id ? model : { id: model }) })),
});
