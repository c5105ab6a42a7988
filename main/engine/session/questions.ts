import { randomUUID } from 'node:crypto';
import { isObject } from '../../core/json';
import type { Question, UserInterface } from '../../core/questions';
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

type Answer = string | undefined;

const MOST_WAITING = 20;
const LONGEST_STATUS = 80;

/** What plugins have asked the user, and put in the status bar. */
export class Questions {
  readonly #pending = new Map<string, { question: Question; settle: (answer: Answer) => void }>();
  readonly #statuses = new Map<string, Words>();
  readonly ui: UserInterface = {
    confirm: async ({ signal, ...asked }) =>
      (await this.#ask({ ...asked, type: 'confirm' }, signal)) === 'yes',
    select: ({ signal, ...asked }) => this.#ask({ ...asked, type: 'select' }, signal),
    input: ({ signal, ...asked }) => this.#ask({ ...asked, type: 'input' }, signal),
    editor: ({ signal, ...asked }) => this.#ask({ ...asked, type: 'editor' }, signal),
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
    const isOffered =
      question.type !== 'select' || question.options.some(({ value }) => value === answer);
    if (answer !== undefined && !isOffered) throw CoppiceError.usage`That is not an option.`;
    settle?.(answer);
  }

  dismissAll(): void {
    for (const { settle } of this.#pending.values()) settle(undefined);
  }

  async #ask(question: Question, signal = new AbortController().signal): Promise<Answer> {
    const hasOptions =
      question.type !== 'select' ||
      (Array.isArray(question.options) && question.options.every(isOption));
    if (!isWords(question.title) || !hasOptions)
      throw new PhrasedError(
        msg`A question needs a title, and a select needs options such as { value, label }.`,
      );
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
    return answer;
  }
}

function isOption(option: unknown): boolean {
  return isObject(option) && typeof option.value === 'string';
}
