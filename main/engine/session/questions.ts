import { randomUUID } from 'node:crypto';
import { isObject } from '../../core/json';
import type { Option, Question, UserInterface } from '../../core/questions';
import {
  asWords,
  CoppiceError,
  isWords,
  msg,
  PhrasedError,
  type Words,
} from '../../core/text/phrase';
import { untilAborted } from '../../core/timing';
import { decoded, encoded } from '../../platform/phrases';
import type { SessionState } from './contract';

type Answer = string | string[] | undefined;

const MOST_WAITING = 20;
const LONGEST_STATUS = 80;

/** What plugins have asked the user, and put in the status bar. */
export class Questions {
  readonly #pending = new Map<string, { question: Question; settle: (answer: Answer) => void }>();
  readonly #statuses = new Map<string, Words>();
  readonly ui: UserInterface = {
    confirm: async ({ signal, ...asked }) =>
      (await this.#ask({ ...asked, type: 'confirm' }, signal)) === 'yes',
    select: ({ signal, ...asked }) => this.#ask<string>({ ...asked, type: 'select' }, signal),
    multiSelect: ({ signal, ...asked }) =>
      this.#ask<string[]>({ ...asked, type: 'multiSelect' }, signal),
    input: ({ signal, ...asked }) => this.#ask<string>({ ...asked, type: 'input' }, signal),
    editor: ({ signal, ...asked }) => this.#ask<string>({ ...asked, type: 'editor' }, signal),
    setStatus: (key, text) => {
      if (text === null) this.#statuses.delete(key);
      else
        this.#statuses.set(
          key,
          String(text).length > LONGEST_STATUS
            ? String(text).slice(0, LONGEST_STATUS)
            : asWords(text),
        );
      this.onChange();
    },
  };

  constructor(
    private readonly isUnattended: () => boolean,
    private readonly onChange: () => void,
  ) {}

  get waiting(): SessionState['questions'] {
    return [...this.#pending].map(([id, { question }]) => ({ ...question, id }));
  }

  get statuses(): Words[] {
    return [...this.#statuses.values()];
  }

  answer(id: string, answer: Answer): void {
    const { question, settle } = this.#pending.get(id) ?? {};
    if (!question) throw CoppiceError.notFound`That question no longer waits.`;
    settle?.(answer === undefined ? undefined : checked(answer, question));
  }

  dismissAll(): void {
    for (const { settle } of this.#pending.values()) settle(undefined);
  }

  async #ask<Given extends Answer>(
    question: Question,
    signal = new AbortController().signal,
  ): Promise<Given | undefined> {
    const hasOptions =
      (question.type !== 'select' && question.type !== 'multiSelect') ||
      (Array.isArray(question.options) && question.options.every(isOption));
    if (!isWords(question.title) || !hasOptions)
      throw new PhrasedError(
        msg`A question needs a title, and a select needs options such as { value, label }.`,
      );
    if (question.type === 'multiSelect' && !areOffered(question.initial ?? [], question.options))
      throw new PhrasedError(msg`The "initial" of a multiSelect is a list of its options' values.`);
    if (this.#pending.size >= MOST_WAITING)
      throw new PhrasedError(msg`${MOST_WAITING} questions are waiting.`);
    if (this.isUnattended()) return undefined;
    const id = randomUUID();
    const copy = decoded(structuredClone(encoded(question)));
    const answered = new Promise<Answer>((settle) =>
      this.#pending.set(id, { question: copy, settle }),
    );
    this.onChange();
    const answer = await untilAborted(answered, signal).catch(() => undefined);
    this.#pending.delete(id);
    this.onChange();
    return answer as Given | undefined;
  }
}

function checked(answer: string | string[], question: Question): Answer {
  if (Array.isArray(answer) !== (question.type === 'multiSelect'))
    throw CoppiceError.usage`A multiSelect is answered with a list, and any other question with a text.`;
  if (question.type !== 'select' && question.type !== 'multiSelect') return answer;
  if (!areOffered([answer].flat(), question.options))
    throw CoppiceError.usage`That is not an option.`;
  if (!Array.isArray(answer)) return answer;
  const values = new Set(question.options.map(({ value }) => value));
  return [...values].filter((value) => answer.includes(value));
}

function areOffered(values: unknown, options: Option[]): boolean {
  const offered = new Set<unknown>(options.map(({ value }) => value));
  return Array.isArray(values) && values.every((value) => offered.has(value));
}

function isOption(option: unknown): boolean {
  return isObject(option) && typeof option.value === 'string';
}
