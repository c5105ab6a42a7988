// Judges each part of a command line.
import { msg, type Words } from '../../core/text/phrase';
import type { ToolKind } from '../../core/tools';
import {
  allowingRule,
  restrictingRules,
  rulesFor,
  spanningRules,
  writtenForm,
} from './command-rules';
import {
  fileFinding,
  holdsCredentials,
  isOpenedByRule,
  isRestricted,
  READING,
  restrictionsOn,
  WRITING,
} from './file-findings';
import { guardMatches, guardMatchesWrite, mayConcernGuard } from './guard';
import type { Target } from './places';
import { asking, byMode, byRule, inOrder, quoted, type Finding, type Policy } from './policy';
import { READ_ONLY_RULE } from './presets';
import { hasWildcard, namesTool, type Rule } from './rules';
import { exposureOf, pathsNamedBy, type Exposure } from './shell-secrets';
import { pathsOf } from './shell/paths';
import { lookOf } from './shell/read-only';
import {
  destinationsOf,
  UNKNOWN_PROGRAM,
  type Redirect,
  type Script,
  type ShellCommand,
} from './shell/script';
import { programOf } from './shell/words';

export interface ShellCall {
  script: Script;
  /** Where the paths of `pathsToLocate` lead. */
  targets: ReadonlyMap<string, Target>;
  /** The model has asked to run it outside the sandbox. */
  unsandboxed: boolean;
  /** The variables that hold a token. */
  tokenNames: string[];
}

const TOO_COMPLEX = msg`The command is too long or too deeply nested to be checked. Split it, and write files with the write tool.`;

const STAYS_INSIDE = msg`Plan mode runs no command outside the sandbox.`;

export function pathsToLocate(script: Script, policy: Policy, unsandboxed: boolean): string[] {
  const isExposed = unsandboxed || !policy.sandbox.active;
  const looksMatter =
    isExposed ||
    policy.mode === 'plan' ||
    policy.presets.includes('read-only-shell') ||
    isRestricted(READING, policy);
  const paths = [
    ...script.redirects.flatMap(({ paths, outlines }) => [...paths, ...outlines]),
    ...script.commands.flatMap((command) => destinationsOf(command, policy.folders.home) ?? []),
    ...(looksMatter ? script.commands.flatMap(pathsLookedAt) : []),
    ...(isExposed ? script.commands.flatMap(pathsNamedBy) : []),
  ];
  return [...new Set(paths.filter((path) => path !== undefined))];
}

function pathsLookedAt({ words, folders }: ShellCommand): (string | undefined)[] {
  const look = lookOf(words);
  return look ? [...folders, ...look.paths.flatMap((word) => pathsOf(word, folders))] : [];
}

export function shellFindings(call: ShellCall, policy: Policy): Finding[] {
  const { script, unsandboxed } = call;
  const part = script.source;
  if (script.tooComplex)
    return [{ decision: 'deny', reason: TOO_COMPLEX, source: 'command', part }];
  if (unsandboxed && policy.mode === 'plan' && policy.sandbox.active)
    return [{ decision: 'deny', reason: STAYS_INSIDE, source: 'mode', part }];
  const line = new LineJudge(call, policy);
  const findings = [
    ...script.commands.flatMap((command) => line.command(command)),
    ...script.redirects.flatMap((redirect) => line.redirect(redirect)),
    ...line.whole(),
  ];
  for (const reason of script.doubts) {
    if (reason === UNKNOWN_PROGRAM && line.mayRunAnyProgram()) continue;
    const decision = policy.mode === 'plan' && !line.isReadOnly ? 'deny' : 'ask';
    findings.push({ decision, reason, source: 'command', part });
  }
  if (unsandboxed && policy.sandbox.strict) {
    const reason = msg`It would run outside the sandbox, and sandbox.strict is on.`;
    findings.push(asking('sandbox', reason, part));
  }
  return findings;
}

class LineJudge {
  /** Plan mode runs it in a sandbox that lets it change nothing. */
  readonly isReadOnly: boolean;
  readonly #rules;
  readonly #sandboxed;

  constructor(
    private readonly call: ShellCall,
    private readonly policy: Policy,
  ) {
    this.#rules = policy.rules.filter((rule) => namesTool(rule, 'bash'));
    this.#sandboxed = policy.sandbox.active && !call.unsandboxed;
    this.isReadOnly = this.#sandboxed && policy.sandbox.triesCommands === true;
  }

  /** The restrictions that no single command shows. */
  whole(): Finding[] {
    const { script } = this.call;
    return spanningRules(script, this.#rules).map((rule) => byRule(rule, script.source));
  }

  /** Whether the sandbox holds it and no rule could turn on which program it is. */
  mayRunAnyProgram(): boolean {
    const { presets, folders } = this.policy;
    const isGuarded = (command: ShellCommand) =>
      programOf(command.words[0]) === undefined && mayConcernGuard(command, folders);
    return (
      this.#sandboxed &&
      this.#rules.every(({ list }) => list === 'allow') &&
      !(presets.includes('guard') && this.call.script.commands.some(isGuarded))
    );
  }

  command(command: ShellCommand): Finding[] {
    const { policy } = this;
    const part = writtenForm(command);
    const matches = [
      ...restrictingRules(command, this.#rules),
      ...(policy.presets.includes('guard') ? guardMatches(command, policy.folders) : []),
      ...this.#readRestrictions(command),
    ];
    const allowing = allowingRule(command, this.call.script, this.#rules);
    const question = this.#aboutCredentials(command, allowing);
    if (!command.needsPermission)
      return [...matches.map((match) => byRule(match, part)), ...question];

    if (allowing) matches.push(allowing);
    const reach = this.#reach(command);
    if (reach === 'workspace' && policy.presets.includes('read-only-shell'))
      matches.push(READ_ONLY_RULE);
    return [
      { ...inOrder(matches, this.#withoutRules(command, reach, part)), ...rulesFor(command) },
      ...question,
    ];
  }

  redirect({ access, source, paths, outlines, isOpen }: Redirect): Finding[] {
    const { policy } = this;
    const as = access === 'read' ? READING : WRITING;
    return [...paths, ...outlines].map((path): Finding => {
      const target = this.#target(path);
      if (!target) {
        const general = policy.rules.filter(
          (rule) => rule.list !== 'allow' && !rule.pattern && namesTool(rule, as.tool),
        );
        const verdict = this.#byMode('exec', source);
        const reason = msg`Where ${quoted(source)} leads is known only once it runs.`;
        const mayBeRestricted = access === 'write' && isOpen && isRestricted(WRITING, policy);
        const asks =
          verdict.decision === 'ask' || (verdict.decision === 'allow' && mayBeRestricted);
        return inOrder(general, asks ? asking('path', reason, source) : verdict);
      }
      const guarded = access === 'write' && policy.presets.includes('guard');
      const [disk] = guarded ? guardMatchesWrite(target.real ?? target.written) : [];
      if (disk) return byRule(disk, source);
      if (this.isReadOnly && access === 'write')
        return inOrder(restrictionsOn(as, target, policy), this.#byMode('exec', source));
      const finding = fileFinding(as, target, policy);
      const isHidden = this.#sandboxed && access === 'read';
      if (target.credential && !isHidden) return finding;
      const showsSecret = target.secret && access === 'read' && !isHidden;
      if (showsSecret && finding.decision === 'allow')
        return asking('path', holdsCredentials(source), source);
      // The sandbox itself decides what a command may touch outside the workspace.
      const isContained = this.#sandboxed || (target.temporary === true && policy.mode === 'auto');
      const isElsewhere = target.real !== undefined && target.place !== 'protected';
      if (finding.source !== 'path' || !isElsewhere || !isContained) return finding;
      const verdict = this.#byMode('exec', finding.part);
      return verdict.decision === 'allow' ? verdict : finding;
    });
  }

  #byMode(kind: ToolKind, part: Words): Finding {
    const { mode } = this.policy;
    if (!this.isReadOnly) return byMode(mode, kind, part, this.#sandboxed);
    const reason = msg`The ${mode} mode allows it inside the sandbox.`;
    return { decision: 'allow', reason, source: 'mode', part };
  }

  /** A rule with a wildcard, such as `bash(cat *)`, does not lift it for a command that prints. */
  #aboutCredentials(command: ShellCommand, allowing: Rule | undefined): Finding[] {
    const exposure = this.#exposure(command);
    if (exposure?.how !== 'named') return [];
    const pattern = allowing?.pattern ?? '*';
    if (pattern !== '*' && !(hasWildcard(pattern) && lookOf(command.words))) return [];
    const question = asking('path', holdsCredentials(exposure.word), writtenForm(command));
    return [{ ...question, ...rulesFor(command) }];
  }

  #exposure(command: ShellCommand): Exposure | undefined {
    if (this.#sandboxed) return undefined;
    const unopened = (path: string | undefined) => {
      const target = this.#target(path);
      return target?.credential && isOpenedByRule(target, this.policy) ? undefined : target;
    };
    return exposureOf(command, unopened, this.call.tokenNames);
  }

  #withoutRules(command: ShellCommand, reach: Reach, part: string): Finding {
    const { mode } = this.policy;
    const { script, unsandboxed } = this.call;
    const isRead = reach === 'cd' || (mode === 'plan' && !this.isReadOnly && reach !== undefined);
    const verdict = this.#byMode(isRead ? 'read' : 'exec', part);
    if (verdict.decision === 'deny')
      return { ...verdict, reason: this.#whyNotInPlan(command, part) };
    // Changing folder does nothing by itself, so it leaves the verdict to the other parts.
    if (reach === 'cd' && mode !== 'ask') return { ...verdict, source: 'command' };
    if (unsandboxed && mode !== 'auto') {
      return asking('sandbox', msg`It would run outside the sandbox.`, part);
    }
    if (isRead && reach === 'outside') {
      return asking('path', msg`It reads outside the workspace.`, part);
    }
    if (verdict.decision === 'allow') return verdict;
    const variable = script.steeringVariable ?? command.prefix[0]?.split('=')[0];
    const why = variable
      ? msg`It sets ${variable}, which can change what runs.`
      : msg`No rule allows ${quoted(part)}.`;
    return { ...verdict, reason: msg`${verdict.reason} ${why}` };
  }

  #whyNotInPlan(command: ShellCommand, part: string): Words {
    return this.#passesReadRules(command)
      ? msg`Plan mode only reads and searches, and ${quoted(part)} could show a file that a read rule covers. Use the grep, glob and read tools.`
      : this.#exposure(command)
        ? msg`Plan mode only reads and searches, and ${quoted(part)} could show credentials. Use the grep, glob and read tools.`
        : msg`Plan mode only reads and searches, and ${quoted(part)} is not a command that it knows to only read. Use the grep, glob and read tools.`;
  }

  /** Whether the command could show what the read rules hide, with no sandbox to stop it. */
  #passesReadRules({ words }: ShellCommand): boolean {
    const look = lookOf(words);
    const isWide = look?.harmless === true && look.shows === 'anything';
    return isWide && !this.#sandboxed && isRestricted(READING, this.policy);
  }

  #reach(command: ShellCommand): Reach {
    if (this.call.script.steeringVariable || command.prefix.length > 0) return undefined;
    const destinations = destinationsOf(command, this.policy.folders.home);
    const onlyLooks =
      lookOf(command.words)?.harmless &&
      !this.#passesReadRules(command) &&
      !this.#exposure(command);
    if (!destinations && !onlyLooks) return undefined;
    const places = (destinations ?? pathsLookedAt(command)).map(
      (path) => this.#target(path)?.place,
    );
    if (places.includes(undefined)) return undefined;
    return places.includes('outside') ? 'outside' : destinations ? 'cd' : 'workspace';
  }

  /** The read rules that the files of `cat` and its like fall under. */
  #readRestrictions(command: ShellCommand): Rule[] {
    if ((lookOf(command.words)?.shows ?? 'names') === 'names') return [];
    return pathsLookedAt(command)
      .flatMap((path) => this.#target(path) ?? [])
      .flatMap((target) => restrictionsOn(READING, target, this.policy))
      .filter(({ list }) => !this.#sandboxed || list === 'ask');
  }

  #target(path: string | undefined): Target | undefined {
    return path === undefined ? undefined : this.call.targets.get(path);
  }
}

/** How far a command looks, if it does nothing else. `cd` is a move within the workspace. */
type Reach = 'cd' | 'workspace' | 'outside' | undefined;
