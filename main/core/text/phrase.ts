// Text for people. It keeps its template, so that it can be translated where it is shown, and it
// is English wherever it is used as a string: for models, logs, scripts and plugins.

/** A string is someone else's words, or a name, and is never translated. */
export type Words = string | Phrase;

export class Phrase {
  constructor(
    /** The key of the catalogues in `language`, with `{0}`, `{1}`… where the values go. */
    readonly template: string,
    readonly values: readonly Words[],
  ) {}

  toString(): string {
    return this.template.replace(/\{(\d+)\}/g, (mark, at) => String(this.values[+at] ?? mark));
  }

  toJSON(): string {
    return this.toString();
  }
}

/** The same data with a string for each phrase. */
export type Plain<Data> = Data extends Phrase
  ? string
  : Data extends object
    ? { [Key in keyof Data]: Plain<Data[Key]> }
    : Data;

export function msg(parts: TemplateStringsArray, ...values: (Words | number | null | undefined)[]) {
  return new Phrase(
    parts.reduce((template, part, index) => `${template}{${index - 1}}${part}`),
    values.map(asWords),
  );
}

type Part = Words | false | 0 | null | undefined;

/** For `join`, which would lose the templates. Leaves out what is neither a string nor a phrase. */
export function joined(given: readonly Part[], separator: string): Words {
  const parts = given.filter(isWords);
  if (parts.length === 1 || !parts.some(isPhrase))
    return parts.find(isPhrase) ?? parts.join(separator);
  return new Phrase(parts.map((_part, index) => `{${index}}`).join(separator), parts);
}

export function lines(parts: readonly Part[]): Words {
  return joined(parts, '\n');
}

/** Leaves out the parts that are empty. */
export function sentences(...parts: Part[]): Words {
  return joined(parts.filter(Boolean), ' ');
}

/** A `Set` would take two phrases that read alike for different ones. */
export function distinct(all: readonly Words[]): Words[] {
  return [...new Map(all.map((words) => [String(words), words])).values()];
}

export function isPhrase(value: unknown): value is Phrase {
  return value instanceof Phrase;
}

export function isWords(value: unknown): value is Words {
  return typeof value === 'string' || isPhrase(value);
}

/** For what a plugin gives, which may be anything. */
export function asWords(value: unknown): Words {
  return isPhrase(value) ? value : String(value);
}

export class PhrasedError extends Error {
  // Not enumerable, so that errors still print and compare by their message.
  declare words: Words;

  constructor(words: Words, options?: ErrorOptions) {
    super(String(words), options);
    Object.defineProperty(this, 'words', { value: words, writable: true });
  }
}

/** For showing an error to a person, or quoting it in a phrase. */
export function wordsOf(error: unknown): Words {
  if (error instanceof PhrasedError) return error.words;
  return error instanceof Error ? error.message : String(error);
}

export type ErrorCode =
  /** A flag, argument or command parameter is wrong. */
  | 'usage'
  /** A settings file cannot be used. */
  | 'settings'
  | 'no_model'
  | 'not_found'
  /** Another process is writing to the session. */
  | 'locked'
  | 'forbidden'
  /** Something could not be read from or written to the home folder. */
  | 'storage'
  | 'failed';

/** A failure that was foreseen. Its message names the cause and the remedy, and is shown as is. */
export class CoppiceError extends PhrasedError {
  // Templates, as `msg` is: CoppiceError.usage`There is no flag ${name}.`
  static readonly usage = templateFor('usage');
  static readonly settings = templateFor('settings');
  static readonly noModel = templateFor('no_model');
  static readonly notFound = templateFor('not_found');
  static readonly locked = templateFor('locked');
  static readonly forbidden = templateFor('forbidden');
  static readonly storage = templateFor('storage');
  static readonly failed = templateFor('failed');

  constructor(
    readonly code: ErrorCode,
    words: Words,
    options?: ErrorOptions,
  ) {
    super(words, options);
  }
}

function templateFor(code: ErrorCode) {
  return (...template: Parameters<typeof msg>): CoppiceError =>
    new CoppiceError(code, msg(...template));
}

/** In English, for a model or a log. People get `wordsOf`. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
