// The least that an agent on Node can do: ask, read the file that is named, and ask again.
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';

const ask = (messages) =>
  new Promise((resolve, reject) =>
    request(`${process.argv[2]}/v1/chat/completions`, { method: 'POST' }, resolve)
      .on('error', reject)
      .end(JSON.stringify({ model: 'scripted', messages })),
  );

for (const messages = [{ role: 'user', content: 'Read the files' }]; ;) {
  const [{ message }] = (await json(await ask(messages))).choices;
  const [call] = message.tool_calls ?? [];
  if (!call) break;
  const content = await readFile(JSON.parse(call.function.arguments).path, 'utf8');
  messages.push(message, { role: 'tool', tool_call_id: call.id, content });
}
