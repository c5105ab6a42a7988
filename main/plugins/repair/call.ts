// Mends one call, or leaves it to fail with the pipeline's own explanation.
import type { JsonObject, ToolListing } from '../../core/plugin';
import { fromEditor, inOurTerms } from './dialects';
import { envelopeOf } from './envelope';
import { readArguments } from './loose-json';
import { toolMeant } from './names';
import { requiredOf, unknownKeys, withKnownKeys, withTypes } from './schema';

interface RawCall {
  name: string;
  arguments: string;
}

const MOST_NAMED_SLIPS = 6;
const MOST_KEYS = 200;
/** Other agents ask for these, and they change nothing of what a call does. */
const REMARKS = /^(description|explanation|justification|reason|thought|instructions?)$/;
/** Options of other agents, with the value that asks for what we do anyway. */
const AS_USUAL: [key: RegExp, value: unknown][] = [
  [/^(append|(run_in_|is_?)?background|requires?_(user_)?approval|dry_?run)$/i, false],
  [/^(cwd|workdir|working_dir(ectory)?|directory)$/, '.'],
  [/^encoding$/, 'utf-8'],
  [/^expected_replacements$/, 1],
];

export function mendCall(
  call: RawCall,
  tools: ToolListing[],
): (RawCall & { note: string }) | undefined {
  const read = readArguments(call.arguments.trim() ? call.arguments : '{}');
  if (!read || Object.keys(read.value).length > MOST_KEYS) return undefined;
  const names = tools.map(({ name }) => name);
  const editor = names.includes(call.name) ? undefined : fromEditor(call.name, read.value);
  const name = editor?.name ?? toolMeant(call.name, names);
  const tool = tools.find((each) => each.name === name);
  if (!tool) return undefined;

  const slips = tool.name === call.name ? [] : [`the tool is "${tool.name}"`];
  const unwrapped = unwrap(editor?.args ?? read.value, tool, slips);
  const named = inOurTerms(tool.name, withKnownKeys(unwrapped, tool.parameters, slips), slips);
  if (slips.length > 0 && !fits(named, tool)) return undefined;
  const args = withTypes(named, tool.parameters, slips);
  const all = [...new Set([...read.slips, ...slips])];
  if (all.length === 0) return undefined;
  const note = `[Your call was mended: ${all.slice(0, MOST_NAMED_SLIPS).join('; ')}.]`;
  return { name: tool.name, arguments: JSON.stringify(args), note };
}

/** Some models put the whole call where its arguments belong. */
function unwrap(args: JsonObject, tool: ToolListing, slips: string[]): JsonObject {
  const isStrange = unknownKeys(args, tool.parameters).length === Object.keys(args).length;
  const needsMore = requiredOf(tool.parameters).length > 0;
  const inner = isStrange && needsMore ? envelopeOf({ name: tool.name, ...args }) : undefined;
  const read = inner && toolMeant(inner.name, [tool.name]) && readArguments(inner.arguments);
  if (!read) return args;
  slips.push('the arguments were wrapped in another object');
  return read.value;
}

/** A key that we would pass over, such as `append` or `cwd`, may change what was meant. */
function fits(args: JsonObject, { kind, parameters }: ToolListing): boolean {
  if (!requiredOf(parameters).every((key) => Object.hasOwn(args, key))) return false;
  if (kind === 'read' || parameters.additionalProperties || !parameters.properties) return true;
  return unknownKeys(args, parameters).every((key) => changesNothing(key, args[key]));
}

function changesNothing(key: string, value: unknown): boolean {
  const isUsual = AS_USUAL.some(([name, usual]) => name.test(key) && value === usual);
  return isUsual || value === null || REMARKS.test(key);
}
