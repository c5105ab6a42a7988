// An agent's models, modes and other options, in whichever of the protocol's forms it gives them.
import * as z from 'zod';
import { isObject, type JsonObject } from '../../core/json';
import type { AgentOption } from '../../engine/session/hosting';
import type { Link } from './link';

const MOST_OPTIONS = 20;
const MOST_CHOICES = 1000;
/** These keep their key whatever the agent calls them, so they can be chosen before it has started. */
const CATEGORIES = ['model', 'mode', 'thought_level'];

const text = z.string().transform((given) => given.slice(0, 500));
const description = text.optional().catch(undefined);
const choice = z.object({ value: text, name: text, description });
const select = z.object({
  id: text,
  name: text,
  category: text.catch(''),
  currentValue: text,
  options: z.array(z.union([choice, z.object({ options: z.array(choice) })])),
});
const modeState = z.object({
  currentModeId: text,
  availableModes: z.array(z.object({ id: text, name: text, description })),
});
/** Gemini CLI has this in place of an option. */
const modelState = z.object({
  currentModelId: text,
  availableModels: z.array(z.object({ modelId: text, name: text, description })),
});

export class Options {
  #configured: (AgentOption & { configId: string })[] = [];
  #mode: AgentOption | undefined;
  #model: AgentOption | undefined;

  constructor(private readonly link: Link) {}

  get all(): AgentOption[] {
    const older = [this.#model, this.#mode].filter((each) => each !== undefined);
    return [
      ...this.#configured.map(({ id, name, value, choices }) => ({ id, name, value, choices })),
      ...older.filter(({ id }) => !this.#configured.some((each) => each.id === id)),
    ];
  }

  get(id: string): AgentOption | undefined {
    return this.all.find((each) => each.id === id);
  }

  /** From any answer or update that may hold some. What is not understood is not offered. */
  take({ configOptions, modes, models, currentModeId }: JsonObject): void {
    if (Array.isArray(configOptions)) {
      const selects = configOptions
        .slice(0, MOST_OPTIONS)
        .flatMap((each) => select.safeParse(each).data ?? []);
      this.#configured = selects.map((option) => {
        const { id: configId, name, category, currentValue: value, options } = option;
        const isFirst = selects.find((each) => each.category === category) === option;
        const choices = options
          .flatMap((each) => ('options' in each ? each.options : each))
          .slice(0, MOST_CHOICES);
        return {
          id: isFirst && CATEGORIES.includes(category) ? category : configId,
          configId,
          name,
          value,
          choices,
        };
      });
    }
    const [mode, model] = [modeState.safeParse(modes).data, modelState.safeParse(models).data];
    if (mode) {
      const choices = mode.availableModes
        .slice(0, MOST_CHOICES)
        .map(({ id, ...rest }) => ({ value: id, ...rest }));
      this.#mode = { id: 'mode', name: 'Mode', value: mode.currentModeId, choices };
    }
    if (model) {
      const choices = model.availableModels
        .slice(0, MOST_CHOICES)
        .map(({ modelId, ...rest }) => ({ value: modelId, ...rest }));
      this.#model = { id: 'model', name: 'Model', value: model.currentModelId, choices };
    }
    if (typeof currentModeId === 'string') this.#note('mode', currentModeId);
  }

  async set(id: string, value: string): Promise<void> {
    const { link } = this;
    const { sessionId = '' } = link;
    const configId = this.#configured.find((each) => each.id === id)?.configId;
    const answer = configId
      ? await link.request('session/set_config_option', { sessionId, configId, value })
      : id === 'mode'
        ? await link.request('session/set_mode', { sessionId, modeId: value })
        : await link.request('session/set_model', { sessionId, modelId: value });
    this.#note(id, value);
    if (isObject(answer)) this.take(answer);
  }

  #note(id: string, value: string): void {
    const changed = <Option extends AgentOption>(option: Option) =>
      option.id === id ? { ...option, value } : option;
    this.#configured = this.#configured.map(changed);
    this.#mode &&= changed(this.#mode);
    this.#model &&= changed(this.#model);
  }
}

/** The value of the choice that someone has named, in any letter case. */
export function valueNamed({ choices }: AgentOption, typed: string): string | undefined {
  const isIt = (word: string) => word.toLowerCase() === typed.toLowerCase();
  return (
    choices.find(({ value }) => value === typed) ??
    choices.find(({ value, name }) => isIt(value) || isIt(name))
  )?.value;
}
