// Holds messages of the Agent Client Protocol against the SDK's own schema.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Validator } from '@cfworker/json-schema';

const file = createRequire(import.meta.url).resolve(
  '@agentclientprotocol/sdk/schema/v1/schema.json',
);
const { $defs } = JSON.parse(readFileSync(file, 'utf8'));
const validators = new Map();

function problemsOf(name, value) {
  if (!validators.has(name))
    validators.set(name, new Validator({ $defs, $ref: `#/$defs/${name}` }, '2020-12'));
  const { errors } = validators.get(name).validate(value);
  return errors.length > 0 ? [`${name}: ${errors.at(-1).error} ${JSON.stringify(value)}`] : [];
}

/**
 * What is wrong with the messages of both sides, given in their order. Each is held against the
 * definition for its own method: the schema's root lets anything pass as an extension.
 */
export function schemaProblems(messages) {
  const unanswered = [];
  return messages.flatMap((message) => {
    const { jsonrpc, id, method, params, result, error } = message;
    if (jsonrpc !== '2.0') return [`Not JSON-RPC: ${JSON.stringify(message)}`];
    if (method && id !== undefined) unanswered.push(message);
    // Both sides count from the same number, and the later request is answered first.
    const at = method ? -1 : unanswered.findLastIndex((request) => request.id === id);
    const [answered] = at < 0 ? [] : unanswered.splice(at, 1);
    if (error) return problemsOf('Error', error);
    const ending = !method ? 'Response' : id === undefined ? 'Notification' : 'Request';
    const name = Object.keys($defs).find(
      (each) =>
        each.endsWith(ending) && $defs[each]['x-method'] === (method ?? answered?.method ?? ''),
    );
    return name
      ? problemsOf(name, method ? params : result)
      : [`Unknown: ${JSON.stringify(message)}`];
  });
}
