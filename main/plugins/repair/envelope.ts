// The JSON objects in which models spell a whole call.
import { isObject } from '../../core/plugin';

export const NAME_KEYS = ['name', 'tool', 'tool_name', 'function'];
const ARGUMENT_KEYS = ['arguments', 'parameters', 'args', 'params', 'input', 'tool_input'];
const LABEL_KEYS = ['type', 'id'];

/** Any further key, such as the `description` of a tool's definition, makes it something else. */
export function envelopeOf(value: unknown): { name: string; arguments: string } | undefined {
  if (!isObject(value)) return undefined;
  const keys = Object.keys(value).filter((key) => !LABEL_KEYS.includes(key));
  if (keys.length === 1 && keys[0] === 'function') return envelopeOf(value.function);
  const name = value[keys.find((key) => NAME_KEYS.includes(key)) ?? ''];
  const args = value[keys.find((key) => ARGUMENT_KEYS.includes(key)) ?? ''];
  if (keys.length !== 2 || typeof name !== 'string') return undefined;
  if (typeof args === 'string') return { name, arguments: args };
  return isObject(args) ? { name, arguments: JSON.stringify(args) } : undefined;
}

/** A name with the arguments beside it. Only a tag can tell this from ordinary data. */
export function flatCall(value: unknown): { name: string; arguments: string }[] {
  if (!isObject(value) || ARGUMENT_KEYS.some((key) => key in value)) return [];
  const { name, ...args } = value;
  return typeof name === 'string' ? [{ name, arguments: JSON.stringify(args) }] : [];
}
