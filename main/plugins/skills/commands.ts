// Each skill as a command. The command only sends its own line as the message, which is what the
// window shows and what waits in the queue. The instructions join it when it is delivered.
import type { Content, Dispose, HookContext, PluginApi, SessionHandle } from '../../core/plugin';
import { PhrasedError } from '../../core/text/phrase';
import { activate, mentions } from './active';
import { noSuchSkill, type Catalogue } from './catalogue';
import type { Forks, Use } from './forks';
import { instructionsOf, quoted } from './prompts';
import { briefOf, type Skill } from './skill';

const COMMAND_LINE = /^\/(\S+)\s*([^]*)$/;

export class SkillCommands {
  #skills = new Map<string, Skill>();
  #registered: Dispose[] = [];
  /** Nothing starts before the message is logged, since a later guard may still refuse it. */
  readonly #delivered = new WeakMap<SessionHandle, (Use & { command: string })[]>();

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
    return [skill.name, `skill:${skill.name}`].find((name) => this.#skills.get(name) === skill);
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
    const [, command, argument = ''] =
      COMMAND_LINE.exec(first?.type === 'text' ? first.text : '') ?? [];
    if (!command || !this.#skills.has(command)) return undefined;
    const skill = await this.#current(command);
    const text = instructionsOf(skill, argument);
    const earlier = this.#delivered.get(session) ?? [];
    this.#delivered.set(session, [...earlier, { skill, text, command }]);
    if (skill.fork) return undefined;
    const order = `The user's command runs this skill, which is loaded now. Follow it.\n${text}`;
    return { content: [...content, { type: 'text' as const, text: order, hidden: true }] };
  }

  async #start(context: HookContext): Promise<void> {
    const { session } = context;
    const delivered = this.#delivered.get(session);
    if (!delivered) return;
    this.#delivered.delete(session);
    const conversation = session.messages();
    const fresh = conversation.slice(conversation.findLastIndex(({ role }) => role !== 'user') + 1);
    for (const use of delivered.filter(({ command }) => mentions(fresh, `/${command}`))) {
      if (use.skill.fork) await this.#fork(use, context);
      else activate(session, use.skill, use.text);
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
