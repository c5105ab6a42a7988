// What the user has chosen of an agent's options, and what is known of it while it does not run.
import type * as acp from '@agentclientprotocol/sdk';
import { parseCommandLine } from '../../core/commands';
import { definedOnly } from '../../core/json';
import { CoppiceError, msg } from '../../core/text/phrase';
import { ownRules } from '../../engine/permissions/policy';
import { listed } from '../../engine/session/checkpointing/shortfalls';
import type { AgentOption } from '../../engine/session/hosting';
import type { Session } from '../../engine/session/session';
import { namesTool } from '../../platform/permissions/rules';
import type { AgentCommand } from './commands';
import { habitsOf } from './habits';
import { Refusal, type Link } from './link';
import { valueNamed, type Options } from './options';

/** The parts of the session's state. Every later release must read them. */
interface Kept {
  /** The agent's own id for the conversation. */
  sessionId: string;
  options: AgentOption[];
  commands: AgentCommand[];
  takesImages: boolean;
  /** By the id of the option. */
  picks: Record<string, string>;
  context: { used: number; size: number };
  /** The agent's latest total, in US dollars. */
  cost: number;
}

const MOST_COMMANDS = 500;

export class Controls {
  constructor(private readonly session: Session) {}

  get<Key extends keyof Kept>(key: Key): Kept[Key] | undefined {
    return (this.session.journal.projection.state.get(`acp.${key}`) ?? undefined) as
      Kept[Key] | undefined;
  }

  keep<Key extends keyof Kept>(key: Key, value: Kept[Key]): void {
    if (JSON.stringify(value) !== JSON.stringify(this.get(key)))
      this.session.handle.setState(`acp.${key}`, value);
  }

  /** With the user's choices, which the agent may not have heard yet. */
  get options(): AgentOption[] {
    const picks = this.get('picks') ?? {};
    return (this.get('options') ?? []).map((option) => {
      const pick = picks[option.id];
      return pick === undefined ? option : { ...option, value: valueNamed(option, pick) ?? pick };
    });
  }

  get model(): string | undefined {
    return this.options.find(({ id }) => id === 'model')?.value ?? this.get('picks')?.model;
  }

  /** Without a value, leaves the option to the agent again. */
  pick(id: string, value: string | undefined): void {
    this.keep('picks', definedOnly({ ...this.get('picks'), [id]: value }) as Kept['picks']);
  }

  keepCommands(commands: acp.AvailableCommand[], { entry }: Link): void {
    const { brokenCommands = [] } = habitsOf(entry.family);
    const usable = commands.filter(
      ({ name }) => parseCommandLine(`/${name}`)?.argument === '' && !brokenCommands.includes(name),
    );
    this.keep(
      'commands',
      usable.slice(0, MOST_COMMANDS).map(({ name, description, input }) => ({
        name,
        description: description.slice(0, 200),
        argumentHint: input?.hint.slice(0, 100),
      })),
    );
  }

  keepOptions(options: Options, { entry }: Link): void {
    const { looseModes = [] } = habitsOf(entry.family);
    const offered = options.all.map((option) =>
      option.id === 'mode'
        ? { ...option, choices: option.choices.filter(({ value }) => !looseModes.includes(value)) }
        : option,
    );
    this.keep('options', offered);
  }

  /** Before each prompt: agents start, and some resume, in a mode that edits unasked. */
  async apply(options: Options, link: Link): Promise<void> {
    const { model, mode, ...others } = this.get('picks') ?? {};
    // The model decides which other options there are.
    if (model !== undefined) await this.#applyModel(model, options, link);
    for (const [id, typed] of Object.entries(others)) {
      const option = options.get(id);
      const value = option && valueNamed(option, typed);
      if (value !== undefined) {
        if (value !== option?.value) await options.set(id, value);
        continue;
      }
      this.pick(id, undefined);
      this.session.handle.notify(
        msg`${link.entry.title} does not offer "${typed}" here, so that choice is dropped.`,
        'warning',
      );
    }
    const modes = options.get('mode');
    const wanted = [
      mode,
      ...habitsOf(link.entry.family).modes(this.session.handle.info().mode, this.#restrictsEdits()),
    ];
    const found = wanted.find((each) => modes?.choices.some(({ value }) => value === each));
    if (found !== undefined) await options.set('mode', found);
    this.keepOptions(options, link);
  }

  /** An agent may know more models than it lists, so it has the last word. */
  async #applyModel(typed: string, options: Options, { entry: { title } }: Link): Promise<void> {
    const option = options.get('model');
    try {
      if (!option) throw new Refusal(msg`${title} has no choice of models.`);
      const value = valueNamed(option, typed) ?? typed;
      if (value !== option.value) await options.set('model', value);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.pick('model', undefined);
      if (!option) throw new CoppiceError('usage', error.words);
      throw CoppiceError.usage`${title} does not take the model "${typed}". It has ${listed(option.choices.map(({ value }) => value))}.`;
    }
  }

  #restrictsEdits(): boolean {
    const { workspace, handle } = this.session;
    return ownRules(workspace, handle).some(
      (rule) => rule.list !== 'allow' && (namesTool(rule, 'edit') || namesTool(rule, 'write')),
    );
  }
}
