import type { Invocation } from './platform';

/** Confines the commands of one workspace. */
export interface Sandbox {
  /** Whether `wrap` confines anything. If it does not, the edits mode asks about commands. */
  readonly active: boolean;
  wrap(invocation: Invocation): Promise<Invocation>;
}

export const NO_SANDBOX: Sandbox = {
  active: false,
  wrap: (invocation) => Promise.resolve(invocation),
};
