import type { EndCause } from './hooks';

export interface SubagentOrder {
  /** Shown with its approvals. */
  name: string;
  prompt: string;
  /** Shown beside its name. Default: the prompt's first line. */
  description?: string;
  /** Puts its report in the conversation, for the user to read. The model does not see that. */
  showReport?: boolean;
  /** Added to the system prompt. */
  system?: string;
  /** How much of the parent's conversation it starts with. Default: `none`. */
  history?: 'none' | 'recent' | 'full';
  /** The only tools that it may use. Default: all. */
  tools?: string[];
  /** `provider/model`. Default: the parent's. */
  model?: string;
  /** Model requests. Default: 50. */
  maxRequests?: number;
  signal: AbortSignal;
}

export interface SubagentReport {
  /** Its answer, or after a failure its last words. */
  text: string;
  cause: EndCause;
  error?: string;
}
