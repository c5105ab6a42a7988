import type { JsonObject } from '../../core/json';
import { ownRules, policyFor, secretsOf } from '../../engine/permissions/policy';
import type { Session } from '../../engine/session/session';
import type { Workspace } from '../../engine/workspace/workspace';
import { resolvePath } from '../../platform/files/real-path';
import type { ChangedFile } from '../../platform/git/changes';
import { READING, restrictionsOn } from '../../platform/permissions/file-findings';
import { locate, withSecrets } from '../../platform/permissions/places';
import type { Policy } from '../../platform/permissions/policy';
import { namesTool, type Rule } from '../../platform/permissions/rules';
import { pathsToLocate } from '../../platform/permissions/shell-findings';
import { shellParser } from '../../platform/permissions/shell/parser';
import { pathsOf } from '../../platform/permissions/shell/paths';
import { readScript } from '../../platform/permissions/shell/reader';
import type { ShellCommand } from '../../platform/permissions/shell/script';
import { literal } from '../../platform/permissions/shell/words';
import type { Guest } from './guest';
import type { SavedRules } from './saved-rules';

const MOST_PATHS_OF_A_CALL = 2000;
const LONGEST_PATH = 1000;

const refuses = ({ list }: Rule) => list === 'deny' || list === 'softDeny';
const refusesReading = (rule: Rule) => refuses(rule) && namesTool(rule, 'read');

/** Whether a rule refuses some reading there, as the settings files stand now. */
export async function deniesReading(workspace: Workspace, saved: SavedRules): Promise<boolean> {
  return [...ownRules(workspace), ...(await saved.of(workspace))].some(refusesReading);
}

/** What keeps a session's files from one guest. */
export class ReadRules {
  constructor(
    readonly session: Session,
    private readonly guest: Pick<Guest, 'needs' | 'seesOutput'>,
    private readonly cwd = session.workspace.cwd,
  ) {}

  /** As the rules stand now, so a new one also covers what was logged before it. */
  async current(): Promise<DeniedFiles> {
    const { workspace, handle } = this.session;
    const saved = await this.guest.needs.sharing.savedRules.of(workspace);
    const rules = [...ownRules(workspace, handle), ...saved];
    const policy = await policyFor(workspace, handle, this.cwd, rules);
    const coversOutput = rules.some(refusesReading) && !this.guest.seesOutput;
    return new DeniedFiles(this.session, this.cwd, policy, coversOutput);
  }
}

/** The files under a read rule, and those that hold credentials or may have held one. */
export class DeniedFiles {
  readonly #verdicts = new Map<string, Promise<boolean>>();

  constructor(
    private readonly session: Session,
    private readonly cwd: string,
    private readonly policy: Policy,
    readonly coversOutput: boolean,
  ) {}

  /** By its own name, or by where its links lead. */
  covers(path: string): Promise<boolean> {
    const verdict = this.#verdicts.get(path) ?? this.#judge(path);
    this.#verdicts.set(path, verdict);
    return verdict;
  }

  async coversAny(paths: unknown[]): Promise<boolean> {
    const named = paths.filter((path) => typeof path === 'string').filter(Boolean);
    return (await Promise.all(named.map((path) => this.covers(path)))).includes(true);
  }

  /** A file that was moved and much edited is listed as a new one, beside one that is deleted. */
  async coversChange(file: ChangedFile, deleted: () => Promise<ChangedFile[]>): Promise<boolean> {
    if (await this.coversAny([file.path, file.renamedFrom])) return true;
    if (file.status !== 'added' && file.status !== 'untracked') return false;
    const full = ({ path }: ChangedFile) => resolvePath(this.cwd, path);
    const earlier = (await deleted()).map(full);
    return (await secretsOf(this.session.workspace)).holdsSecretAs(earlier, full(file));
  }

  /** Whether a call names such a file: as its path, or anywhere in a command. */
  async coversCall(toolName: string, args: JsonObject): Promise<boolean> {
    // A call of another agent's may name several.
    const paths = [args.path, args.paths ?? [], this.#declaredPaths(toolName, args)].flat();
    if (typeof args.command === 'string') {
      const script = readScript(await shellParser(), args.command, this.policy.folders.home);
      if (script.tooComplex) return true;
      const named = [
        ...pathsToLocate(script, this.policy, false),
        ...script.commands.flatMap(operandsOf),
      ];
      paths.push(...[...new Set(named)].slice(0, MOST_PATHS_OF_A_CALL + 1));
    }
    return paths.length > MOST_PATHS_OF_A_CALL || this.coversAny(paths);
  }

  /** Of a call that is known only by its summary, which for a command is its start. */
  async coversSummary(toolName: string, summary: string): Promise<boolean> {
    const tool = this.session.workspace.tools.get(toolName);
    if (tool && tool.kind !== 'exec') return false;
    return this.coversAny(summary.split(/[\s<>|&;()'":=]+/, MOST_PATHS_OF_A_CALL));
  }

  async #judge(path: string): Promise<boolean> {
    const { cwd, policy, session } = this;
    const located = await locate(resolvePath(cwd, path), { workspace: cwd, readable: [] });
    const secrets = await secretsOf(session.workspace);
    // By its name, since a diff or an earlier call shows what the file no longer holds.
    if (secrets.formatOf(located.written, located.real ?? located.written)) return true;
    const target = await withSecrets(located, secrets);
    return target.secret !== undefined || restrictionsOn(READING, target, policy).some(refuses);
  }

  #declaredPaths(toolName: string, args: JsonObject): unknown[] {
    const tool = this.session.workspace.tools.get(toolName);
    // Of another agent's tool, or one that is gone, any argument may be a path.
    if (!tool) return textsIn(args).filter(({ length }) => length <= LONGEST_PATH);
    try {
      return [...(tool.paths?.(args) ?? [])];
    } catch {
      // Such arguments did not pass validation, so the call never ran.
      return [];
    }
  }
}

/** Whatever the program, and also as in `HEAD:path` and `--file=path`. */
function operandsOf({ words, folders }: ShellCommand): (string | undefined)[] {
  return words
    .filter(({ text }) => text.length <= LONGEST_PATH && !text.includes('\n'))
    .flatMap((word) => [word, literal(word.text.replace(/^[^:=]*[:=]/, ''))])
    .flatMap((word) => pathsOf(word, folders));
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}
