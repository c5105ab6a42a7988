// One settings file of Claude Code's, as a layer of Coppice's own. Nothing in it stops a run.
import { stat } from 'node:fs/promises';
import * as jsonc from 'jsonc-parser';
import { definedOnly, isNestedTooDeep, isObject, type JsonObject } from '../../../core/json';
import { msg, sentences, wordsOf, type Words } from '../../../core/text/phrase';
import type { Settings } from '../schema';
import { readSettingsText } from '../settings-file';
import { hooksOf } from './hooks';
import { ownFormsOf, type ClaudeList } from './rules';

export interface ClaudeSettings {
  file: string;
  /** Its deny and ask rules. */
  restricting: Settings;
  /** Its allow rules and hooks. */
  granting: Settings;
  /** The allow rules as they are written, which is the same from every folder of the project. */
  allowed: string[];
  turnsHooksOff: boolean;
  /** About protection that the user believes in, and does not have. */
  warnings: Words[];
  /** The names of what else has no effect here. */
  unused: string[];
}

const MOST_RULES = 2000;
const MOST_NAMED = 20;

/** `undefined` if there is no such file. `base` is where a rule's `/path` starts. */
export async function readClaudeSettings(
  file: string,
  base: string,
): Promise<ClaudeSettings | undefined> {
  if (!(await stat(file).catch(() => undefined))) return undefined;
  const { value, problem } = await parsed(file);
  const { permissions, ignorePatterns = [], disableAllHooks, hooks: givenHooks, ...others } = value;
  const { deny, ask, allow, ...unusedPermissions } = isObject(permissions)
    ? permissions
    : ({} as JsonObject);
  const ignored = [ignorePatterns].flat().map((path) => `Read(${String(path)})`);
  const [denying, asking] = [
    listOf([deny ?? [], ignored].flat(), 'deny', base),
    listOf(ask, 'ask', base),
  ];
  // What is broken may not say what was meant, so it only restricts.
  const allowing = listOf(problem ? [] : allow, 'allow', base);
  const { hooks, unused: unusedHooks } = hooksOf(problem ? undefined : givenHooks);
  const lost = [...denying.lost, ...asking.lost];
  const rules = definedOnly({ deny: denying.rules, ask: asking.rules });
  return {
    file,
    restricting: Object.keys(rules).length > 0 ? { permissions: rules } : {},
    granting: {
      ...(allowing.rules && { permissions: { allow: allowing.rules } }),
      ...(hooks.length > 0 && { hooks }),
    },
    allowed: allowing.kept,
    turnsHooksOff: disableAllHooks === true,
    warnings: [
      ...(problem ? [problem] : []),
      ...(lost.length > 0
        ? [msg`${file}: these rules are not understood, and stop nothing: ${namesInBrief(lost)}`]
        : []),
    ],
    unused: [
      ...new Set([
        ...unusedHooks,
        ...allowing.lost,
        ...(permissions === undefined || isObject(permissions) ? [] : ['permissions']),
        ...Object.keys(unusedPermissions).map((key) => `permissions.${key}`),
        ...Object.keys(others).filter((key) => key !== '$schema'),
      ]),
    ],
  };
}

/** Anyone may have written them. */
export function namesInBrief(all: string[]): Words {
  const names = all.slice(0, MOST_NAMED).map((name) => name.replace(/\p{C}/gu, '?').slice(0, 80));
  const more = all.length - names.length;
  return msg`${names.join(', ')}${more > 0 ? msg` and ${more} more` : ''}`;
}

export function withoutHooks(found: ClaudeSettings): ClaudeSettings {
  const { permissions } = found.granting;
  return { ...found, granting: definedOnly({ permissions }) };
}

function listOf(given: unknown, list: ClaudeList, base: string) {
  const read = [given ?? []].flat().map((written: unknown, index) => ({
    text: typeof written === 'string' ? written : `permissions.${list}[${index}]`,
    forms: index < MOST_RULES ? ownFormsOf(written, list, base) : undefined,
  }));
  const rules = read.flatMap(({ forms }) => forms ?? []);
  return {
    rules: rules.length > 0 ? rules : undefined,
    kept: read.flatMap(({ text, forms }) => (forms ? text : [])),
    lost: read.flatMap(({ text, forms }) => (forms ? [] : text)),
  };
}

/** Of a broken file, what can be made out. */
async function parsed(file: string): Promise<{ value: JsonObject; problem?: Words }> {
  try {
    const { text } = await readSettingsText(file);
    const errors: jsonc.ParseError[] = [];
    const value: unknown =
      jsonc.parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
    if (isNestedTooDeep(value)) throw new RangeError();
    if (errors.length === 0 && isObject(value)) return { value };
    const line = text.slice(0, errors[0]?.offset ?? 0).split('\n').length;
    const problem = msg`${file}:${line}: not valid JSON. Only the deny and ask rules that can be made out hold.`;
    return { value: isObject(value) ? value : {}, problem };
  } catch (error) {
    const reason =
      error instanceof RangeError ? msg`${file} is nested too deeply to be read.` : wordsOf(error);
    return { value: {}, problem: sentences(reason, msg`None of its rules holds.`) };
  }
}
