import { msg, PhrasedError, type Words } from './text/phrase';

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

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | undefined)?.code;
  return typeof code === 'string' ? code : undefined;
}

/** For `.catch`: turns "there is no such file" into `undefined` and lets other failures through. */
export function ignoreMissing(error: unknown): undefined {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
  throw error;
}
