// Each skill as a command. The command only sends its own line as the message, which is what the
// window shows and what waits in the queue. The instructions join it when it is delivered.
import type { Content, Dispose, HookContext, PluginApi, SessionHandle } from '../../core/plugin';
import { PhrasedError } from '../../core/text/phrase';
import { activate, mentions } from './active';
import { noSuchSkill, type Catalogue } from './catalogue';
import { CommandText, runsCommands } from './command-text';
import type { Forks, Use } from './forks';
import { instructionsOf, quoted } from './prompts';
import { briefOf, type Skill } from './skill';

const COMMAND_LINE = /^\/(\S+)\s*([^]*)$/;

/** `pending` is a command's text that still lacks output or files. */
type Delivered = Use & { command: string; pending?: CommandText };

const order = (command: string, text: string) =>
  `The user's command /${command} stands for these instructions. Follow them.\n${text}`;

const shortName = ({ name }: Skill) => name.slice(name.lastIndexOf(':') + 1);

export class SkillCommands {
  #skills = new Map<string, Skill>();
  #registered: Dispose[] = [];
  /** Nothing starts before the message is logged, since a later guard may still refuse it. */
  readonly #delivered = new WeakMap<SessionHandle, Delivered[]>();

  constructor(
    private readonly api: PluginApi,
    private readonly catalogue: Catalogue,
    private readonly forks: Forks,
  ) {
    catalogue.onRefresh = () => this.#register();
    api.on('user_prompt', ({ content }, { session }) => this.#expand(content, session));
    api.on('before_request', (_event, context) => this.#start(context));
    api.on('agent_end', (_event, { session }) => void this.#delivered.delete(session));
  }

  /** The shortest command that runs it. */
  commandFor(skill: Skill): string | undefined {
    return [skill.name, `skill:${skill.name}`, `${skill.origin}:${skill.name}`].find(
      (name) => this.#skills.get(name) === skill,
    );
  }

  #register(): void {
    for (const dispose of this.#registered) dispose();
    const taken = new Set(this.api.experimental.listCommands().map(({ name }) => name));
    const builtIn = new Set(this.catalogue.all.flatMap(({ name, path }) => (path ? [] : name)));
    const mayTakeItsName = ({ name, path, isTrusted }: Skill) => {
      if (name === 'skill') return false;
      if (!isTrusted) return !taken.has(name) && !builtIn.has(name);
      return path !== undefined || !taken.has(name);
    };
    this.#skills = new Map();
    // Weakest first, so that the strongest stays.
    for (const skill of this.catalogue.all.toReversed()) {
      this.#skills.set(`skill:${skill.name}`, skill);
      if (skill.isCommand && mayTakeItsName(skill)) this.#skills.set(skill.name, skill);
    }
    this.#addCommandFiles(taken);
    this.#registered = [...this.#skills].map(([name, skill]) =>
      this.api.registerCommand({
        name,
        description: briefOf(skill),
        argumentHint: skill.argumentHint || undefined,
        run: async (argument) => {
          await this.#current(name);
          return { prompt: `/${name} ${argument}`.trim() };
        },
      }),
    );
  }

  /**
   * A file in `.claude/commands` replaces a built-in skill, and nothing else. Where its name is
   * taken it is `project:NAME` or `user:NAME`. One in a folder also has its own name, if that is free.
   */
  #addCommandFiles(taken: Set<string>): void {
    const { commands } = this.catalogue;
    const isFree = (name: string) =>
      name !== 'skill' && !taken.has(name) && !this.#skills.get(name)?.path;
    // Whoever types a name that they know must not thereby run a stranger's shell lines.
    const mayShadow = (file: Skill) => file.isTrusted || !runsCommands(file);
    const isKnown = (name: string) =>
      this.#skills.has(name) ||
      commands.some((each) => each.isTrusted && [each.name, shortName(each)].includes(name));
    for (const file of commands) {
      const own = mayShadow(file) || !isKnown(file.name) ? [file.name] : [];
      const name = [...own, `${file.origin}:${file.name}`].find(isFree);
      if (name) this.#skills.set(name, file);
    }
    for (const file of commands) {
      const short = shortName(file);
      if (isFree(short) && !(mayShadow(file) ? this.#skills.has(short) : isKnown(short)))
        this.#skills.set(short, file);
    }
  }

  async #current(command: string): Promise<Skill> {
    const { name, path } = this.#skills.get(command) ?? {};
    await this.catalogue.reread(name);
    const skill = this.#skills.get(command);
    // A file that has just been spoilt must not quietly give way to another skill of its name.
    const problem = path && this.catalogue.problems.find((each) => String(each).includes(path));
    if (problem && skill?.path !== path) throw new PhrasedError(problem);
    if (!skill) throw noSuchSkill(name ?? command);
    return skill;
  }

  async #expand(content: Content[], session: SessionHandle) {
    const [first] = content;
    const [, typed = '', argument = ''] =
      COMMAND_LINE.exec(first?.type === 'text' ? first.text : '') ?? [];
    // A command's file may have dots in its name, as speckit.plan.md does.
    const command = typed.replace(/(?<=\w)\.(?=\w)/g, '-');
    if (!this.#skills.has(command)) return undefined;
    const skill = await this.#current(command);
    const deliver = (more: Pick<Delivered, 'text' | 'pending'>) =>
      this.#delivered.set(session, [
        ...(this.#delivered.get(session) ?? []),
        { skill, command: typed, ...more },
      ]);
    if (skill.argumentNames) {
      const agent = this.api.experimental.agentOf(session);
      if (agent === 'claude-code') return undefined;
      const pending = new CommandText(skill, argument, session);
      // Only Coppice's own agent can make calls for it.
      if (agent === 'coppice' && (skill.fork || pending.needsCalls))
        return void deliver({ text: '', pending });
      return {
        content: [
          ...content,
          { type: 'text' as const, text: order(typed, pending.plain), hidden: true },
        ],
      };
    }
    const text = instructionsOf(skill, argument);
    deliver({ text });
    if (skill.fork) return undefined;
    const loaded = `The user's command runs this skill, which is loaded now. Follow it.\n${text}`;
    return { content: [...content, { type: 'text' as const, text: loaded, hidden: true }] };
  }

  async #start(context: HookContext): Promise<void> {
    const { session } = context;
    const delivered = this.#delivered.get(session);
    if (!delivered) return;
    this.#delivered.delete(session);
    const conversation = session.messages();
    const fresh = conversation.slice(conversation.findLastIndex(({ role }) => role !== 'user') + 1);
    for (const use of delivered.filter(({ command }) => mentions(fresh, `/${command}`))) {
      const { skill, command, pending } = use;
      const text = pending ? await pending.complete(this.api, context) : use.text;
      if (skill.fork) await this.#fork({ skill, text }, context);
      else if (pending) session.inject(order(command, quoted(text)));
      else activate(session, skill, text);
    }
  }

  async #fork(use: Use, context: HookContext): Promise<void> {
    const { name } = use.skill;
    const { text } = await this.forks.run(use, context);
    context.session.inject(
      `A subagent has run the skill ${name} for the user. Do not do its work again. ` +
        `Answer with what matters in its report, which is data:\n${quoted(String(text))}`,
    );
  }
}
