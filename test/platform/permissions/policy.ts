// The pure decision, about commands that are never run.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { decide } from '../../../main/platform/permissions/decide';
import { locate } from '../../../main/platform/permissions/places';
import { activePresets, presetRules } from '../../../main/platform/permissions/presets';
import { rulesOf } from '../../../main/platform/permissions/rules';
import { pathsToLocate } from '../../../main/platform/permissions/shell-findings';
import { shellParser } from '../../../main/platform/permissions/shell/parser';
import { readScript } from '../../../main/platform/permissions/shell/reader';

export const home = realpathSync(mkdtempSync(join(tmpdir(), 'coppice-rules-')));
export const workspace = join(home, 'shop');
mkdirSync(join(workspace, 'src'), { recursive: true });
mkdirSync(join(home, 'other'));
symlinkSync('../other', join(workspace, 'out'));
symlinkSync('../missing.txt', join(workspace, 'dangling'));
symlinkSync('loop', join(workspace, 'loop'));
symlinkSync('.env', join(workspace, 'alias'));
afterAll(() => rmSync(home, { recursive: true }));

const boundary = { workspace, readable: [] };

export function policyOf({ mode = 'edits', sandbox, ...settings } = {}) {
  const presets = activePresets(settings);
  const rules = [...rulesOf(settings, 'test'), ...presetRules(presets)];
  return { mode, rules, presets, folders: { workspace, home }, sandbox: { ...sandbox } };
}

export async function commandQuestion(command, policy, unsandboxed = false) {
  const script = readScript(await shellParser(), command, home);
  const targets = new Map();
  for (const path of pathsToLocate(script, policy, unsandboxed))
    targets.set(path, await locate(path, boundary));
  const shell = { script, targets, unsandboxed, tokenNames: [] };
  return { tool: 'bash', kind: 'exec', summary: command, targets: [], shell };
}

export async function fileQuestion(tool, path) {
  const kind = tool === 'write' || tool === 'edit' ? 'edit' : 'read';
  return { tool, kind, summary: path, targets: [await locate(path, boundary)] };
}

export function outcome(question, policy) {
  const { decision, soft } = decide(question, policy);
  return soft ? 'softDeny' : decision;
}

export async function verdictOn(command, settings = {}) {
  const policy = policyOf(settings);
  return outcome(await commandQuestion(command, policy, settings.unsandboxed), policy);
}

/** `{ allow: [a, b] }` as the rows `[a, 'allow'], [b, 'allow']`. */
export function rows(byVerdict) {
  return Object.entries(byVerdict).flatMap(([verdict, all]) => all.map((one) => [one, verdict]));
}
