// What a plugin can ask the user. The window draws it.
import type { Words } from './text/phrase';

export interface Option {
  value: string;
  label?: Words;
  description?: Words;
}

export type Question = { title: Words; text?: Words } & (
  | { type: 'confirm' }
  | { type: 'select'; options: Option[] }
  | { type: 'multiSelect'; options: Option[]; initial?: string[] }
  | { type: 'input'; initial?: string; placeholder?: string; secret?: boolean }
  | { type: 'editor'; initial?: string }
);

type Asked<Type> = Omit<Extract<Question, { type: Type }>, 'type'> & { signal?: AbortSignal };

/** Each gives no, or `undefined`, when it is dismissed or stopped, and at once in a headless run. */
export interface UserInterface {
  confirm(question: Asked<'confirm'>): Promise<boolean>;
  select(question: Asked<'select'>): Promise<string | undefined>;
  /** The values that were ticked, in the order of the options. None is an answer too. */
  multiSelect(question: Asked<'multiSelect'>): Promise<string[] | undefined>;
  /** What is typed into a `secret` one is not shown, and the window does not keep it. */
  input(question: Asked<'input'>): Promise<string | undefined>;
  /** A long text to read or change. */
  editor(question: Asked<'editor'>): Promise<string | undefined>;
  /** A few words in the status bar, until they are replaced or `null`. They are not saved. */
  setStatus(key: string, text: Words | null): void;
}
