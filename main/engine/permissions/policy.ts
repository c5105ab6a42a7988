// Gathers what the pure decision needs: the rules in force, the parsed command, the real paths.
import { homedir } from 'node:os';
import { join, sep } from 'node:path';
import type { JsonObject } from '../../core/json';
import type { SessionHandle } from '../../core/session-handle';
import { msg } from '../../core/text/phrase';
import { isInside, resolvePath, slashed } from '../../platform/files/real-path';
import { isShellTool, type Question } from '../../platform/permissions/decide';
import {
  isOpenedByRule,
  matcherOf,
  READING,
  restrictionsOn,
} from '../../platform/permissions/file-findings';
import { anchor, type Folders } from '../../platform/permissions/globs';
import {
  follow,
  locate,
  withCredential,
  withSecrets,
  type Boundary,
  type Target,
} from '../../platform/permissions/places';
import type { Policy } from '../../platform/permissions/policy';
import { activePresets, presetRules } from '../../platform/permissions/presets';
import { namesTool, rulesOf, type Rule } from '../../platform/permissions/rules';
import { pathsToLocate, type ShellCall } from '../../platform/permissions/shell-findings';
import { shellParser } from '../../platform/permissions/shell/parser';
import { readScript } from '../../platform/permissions/shell/reader';
import { withoutBuildRules } from '../../platform/sandbox/read-rules';
import { Secrets } from '../../platform/secrets/survey';
import type { Workspace } from '../workspace/workspace';
import type { CallFacts } from './call-facts';
import { sessionRules } from './saved-rules';

export interface Inquiry {
  question: Question;
  policy: Policy;
}

// Any beyond these count as paths that cannot be told.
const MOST_PATHS_LOCATED = 2000;

/** Followed again whenever the settings are read. */
const realHomes = new WeakMap<object, string>();
const surveys = new WeakMap<object, Promise<Secrets>>();

/** The rules that the user has written or added, with their sources. */
export function ownRules(
  workspace: Workspace,
  session?: SessionHandle,
  layers = workspace.configuration.layers,
): Rule[] {
  const home = homeOf(workspace) + sep;
  const short = (file: string) =>
    file.startsWith(home) ? join('~', file.slice(home.length)) : file;
  return [
    ...layers.flatMap(({ file, settings }) => rulesOf(settings.permissions, short(file))),
    ...[...workspace.registry.rules].flatMap(({ plugin, lists }) =>
      rulesOf(lists, msg`the plugin ${plugin}`),
    ),
    ...rulesOf({ allow: session && sessionRules(session) }, msg`this session`),
  ];
}

export async function policyFor(
  workspace: Workspace,
  session: SessionHandle | undefined,
  cwd = workspace.cwd,
  own = ownRules(workspace, session),
): Promise<Policy> {
  const { configuration } = workspace;
  const { permissions, sandbox } = configuration.settings;
  const folders = await foldersOf(workspace, cwd);
  const presets = activePresets(permissions);
  const rules = own.map((rule) => withRealBase(rule, folders));
  return {
    rules: [...(await Promise.all(rules)), ...presetRules(presets)],
    mode: session?.info().mode ?? 'ask',
    presets,
    folders,
    sandbox: {
      active: workspace.sandbox.active,
      strict: sandbox?.strict === true,
      triesCommands: session !== undefined && triesCommands(session),
    },
  };
}

/** Whether plan mode runs any command in a read-only sandbox. A child gets no more than its parent. */
export function triesCommands(session: SessionHandle): boolean {
  const parentsMode = session.parent?.info().mode ?? 'plan';
  return session.info().mode === 'plan' && ['plan', 'edits', 'auto'].includes(parentsMode);
}

/**
 * Tells whether a deny or softDeny rule keeps a real, absolute path from being read, or it is a
 * credential that only this machine's variables and links show to be one.
 */
export async function readDenials(workspace: Workspace): Promise<(path: string) => boolean> {
  const folders = await foldersOf(workspace, workspace.cwd);
  const denying = ownRules(workspace, undefined, withoutBuildRules(workspace.configuration)).filter(
    (rule) => (rule.list === 'deny' || rule.list === 'softDeny') && namesTool(rule, 'read'),
  );
  const rules = await Promise.all(denying.map((rule) => withRealBase(rule, folders)));
  const isCredential = await (await secretsOf(workspace)).unrecognisable();
  return (path) => isCredential(path) || rules.some((rule) => matcherOf(rule, folders)(path));
}

async function foldersOf(workspace: Workspace, cwd: string): Promise<Folders> {
  const { configuration } = workspace;
  const home = homeOf(workspace);
  const realHome = realHomes.get(configuration) ?? (await follow(home)) ?? home;
  realHomes.set(configuration, realHome);
  return { workspace: slashed(cwd), home: slashed(realHome) };
}

function homeOf({ engine }: Workspace): string {
  return engine.environment.HOME ?? homedir();
}

async function withRealBase(rule: Rule, folders: Folders): Promise<Rule> {
  if (rule.pattern === undefined || /^(bash|job_start)$/.test(rule.tool)) return rule;
  const { base, glob } = anchor(rule, folders);
  // Anyone may have put a link into the workspace, so it must not carry an allow rule elsewhere.
  if (rule.list === 'allow' && (glob === '' || isInside(folders.workspace, base))) return rule;
  const real = await follow(base);
  return { ...rule, realBase: real && slashed(real) };
}

export async function inquire(
  call: CallFacts,
  asker: { workspace: Workspace; session: SessionHandle; readable: string[] },
): Promise<Inquiry> {
  const { workspace, session, readable } = asker;
  const { kind, args } = call;
  // Whatever another agent calls its shell, all that is known of commands holds for it.
  const isOthersShell = kind === 'exec' && !call.usesSandbox && call.name !== 'bash';
  if (isShellTool(call)) await workspace.sandbox.settle();
  const [policy, secrets] = await Promise.all([
    policyFor(workspace, session),
    secretsOf(workspace),
  ]);
  policy.sandbox.active &&= call.usesSandbox === true;
  const ownTemporary = () => workspace.sandbox.temporaryFolder();
  const boundary = { workspace: workspace.cwd, readable, ownTemporary };
  const paths = (call.paths ?? []).map((path) => resolvePath(workspace.cwd, path));
  const question = {
    tool: call.name,
    kind,
    permissionsAs: isOthersShell ? 'bash' : call.permissionsAs?.toLowerCase(),
    subject: call.subject,
    summary: call.summary ?? JSON.stringify(args),
    targets: await Promise.all(
      paths.map(async (path) => withCredential(await locate(path, boundary), secrets)),
    ),
    shell: kind === 'exec' ? await shellCall(args, policy, boundary, secrets) : undefined,
  };
  return { question, policy };
}

async function shellCall(
  { command, unsandboxed }: JsonObject,
  policy: Policy,
  boundary: Boundary,
  secrets: Secrets,
): Promise<ShellCall | undefined> {
  if (typeof command !== 'string') return undefined;
  const script = readScript(await shellParser(), command, policy.folders.home);
  const paths = pathsToLocate(script, policy, unsandboxed === true).slice(0, MOST_PATHS_LOCATED);
  const located = paths.map(
    async (path) => [path, await withSecrets(await locate(path, boundary), secrets)] as const,
  );
  const targets = new Map(await Promise.all(located));
  return { script, targets, unsandboxed: unsandboxed === true, tokenNames: secrets.tokenNames };
}

/** Looked for again whenever the settings are read, which is before each run. */
export function secretsOf(workspace: Workspace): Promise<Secrets> {
  const { configuration, engine, projectId, cwd, projectFolder, git } = workspace;
  const { home, environment } = engine;
  const folders = [...new Set([cwd, projectFolder])];
  const survey =
    surveys.get(configuration) ?? Secrets.survey({ home, environment, projectId, folders }, git);
  surveys.set(configuration, survey);
  return survey;
}

/** Whether a file that a search or a mention came upon may be shown to the model, or to any. */
export function readFilter(workspace: Workspace, session?: SessionHandle) {
  let policy: Promise<Policy> | undefined;
  return async (path: string) =>
    mayRead(path, workspace, await (policy ??= policyFor(workspace, session)));
}

export async function mayRead(
  path: string,
  workspace: Workspace,
  policy: Policy,
  approved: Target[] = [],
) {
  const { cwd } = workspace;
  const located = await locate(resolvePath(cwd, path), { workspace: cwd, readable: [] });
  const target = await withCredential(located, await secretsOf(workspace));
  const { real } = target;
  if (real === undefined) return false;
  const around = approved.filter((named) => named.real !== undefined && isInside(named.real, real));
  const isOpen = () => around.some((named) => named.credential) || isOpenedByRule(target, policy);
  if (target.credential && !isOpen()) return false;
  const answered = around.flatMap((named) => restrictionsOn(READING, named, policy));
  return restrictionsOn(READING, target, policy).every(
    (rule) => rule.list !== 'deny' && answered.includes(rule),
  );
}
