// A server's form, put to the user one field at a time.
import type { ElicitResult } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject, type SessionHandle } from '../../core/plugin';
import { lines, msg, type Words } from '../../core/text/phrase';
import { clip, listOf } from './text';
import { SOUNDS_SECRET } from './variables';

type Value = NonNullable<ElicitResult['content']>[string];

const MOST_FIELDS = 30;

export async function fillForm(
  server: string,
  { message, requestedSchema }: JsonObject,
  { ui }: SessionHandle,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const { properties, required } = isObject(requestedSchema) ? requestedSchema : {};
  const fields = Object.entries(isObject(properties) ? properties : {});
  const asking = { title: msg`The MCP server ${server} asks`, text: clip(message, 2000), signal };
  if (fields.length > MOST_FIELDS || !(await ui.confirm(asking))) return { action: 'decline' };

  const content = new Map<string, Value>();
  for (const [name, field] of fields) {
    if (!isObject(field)) continue;
    const isRequired = listOf(required).includes(name);
    const title = `${server}: ${clip(field.title ?? name, 100)}`;
    const options = optionsOf(field);
    const initial = [field.default ?? []].flat().map(String).join(', ');
    const among = field.type === 'array' ? optionsOf(field.items) : [];
    if (among.length > 0) {
      const ticked = await tick(ui, field, { title, signal, options: among }, isRequired);
      if (!ticked) return { action: 'cancel' };
      if (ticked.length > 0 || isRequired || initial) content.set(name, ticked);
      continue;
    }
    for (let problem: Words = ''; ;) {
      const text = lines([clip(field.description, 500), problem].filter(Boolean));
      const skipping = isRequired
        ? []
        : [{ value: '', label: initial ? msg`Default: ${initial}` : msg`Skip` }];
      const typed = await (options.length > 0
        ? ui.select({ title, text, signal, options: [...skipping, ...options] })
        : ui.input({ title, text, signal, initial, secret: SOUNDS_SECRET.test(name) }));
      if (typed === undefined) return { action: 'cancel' };
      const answer = typed.trim() || initial;
      const value = answer ? valueOf(answer, field) : undefined;
      if (value !== undefined) content.set(name, value);
      if (value !== undefined || (!answer && !isRequired)) break;
      problem = answer ? msg`It must be a number that fits.` : msg`It needs an answer.`;
    }
  }
  return { action: 'accept', content: Object.fromEntries(content) };
}

/** Asks until the number of ticks fits. A field that is not required may stay empty. */
async function tick(
  ui: SessionHandle['ui'],
  field: JsonObject,
  asked: Parameters<SessionHandle['ui']['multiSelect']>[0],
  isRequired: boolean,
): Promise<string[] | undefined> {
  const [least, most] = [
    Number(field.minItems ?? 0),
    Number(field.maxItems ?? asked.options.length),
  ];
  let initial = asked.options
    .map(({ value }) => value)
    .filter((value) => listOf(field.default).includes(value));
  for (let problem: Words = ''; ;) {
    const text = lines([clip(field.description, 500), problem].filter(Boolean));
    const ticked = await ui.multiSelect({ ...asked, text, initial });
    if (!ticked || (ticked.length === 0 && !isRequired)) return ticked;
    if (!(ticked.length < least || ticked.length > most)) return ticked;
    [initial, problem] = [ticked, msg`Choose from ${least} to ${most} of these.`];
  }
}

function optionsOf(field: unknown): { value: string; label?: Words }[] {
  if (!isObject(field)) return [];
  if (field.type === 'boolean')
    return [
      { value: 'true', label: msg`Yes` },
      { value: 'false', label: msg`No` },
    ];
  const titled = listOf(field.oneOf ?? field.anyOf).filter(isObject);
  return [
    ...listOf(field.enum).map((value) => ({ value: String(value) })),
    ...titled.map((each) => ({ value: String(each.const), label: clip(each.title, 100) })),
  ];
}

function valueOf(answer: string, { type, minimum, maximum }: JsonObject): Value | undefined {
  if (type === 'boolean') return answer === 'true';
  if (type === 'array') return answer.split(',').map((each) => each.trim());
  if (type !== 'number' && type !== 'integer') return answer;
  const number = Number(answer);
  const isOutside = number < Number(minimum) || number > Number(maximum);
  const isNumber = type === 'integer' ? Number.isInteger(number) : Number.isFinite(number);
  return isNumber && !isOutside ? number : undefined;
}
