import * as z from 'zod';
import { define, id } from '../../engine/api/define';
import type { Finding } from './findings';
import type { Proof } from './proof';
import type { Pull } from './pull';
import type { Server } from './server';
import type { Survey } from './survey';

export type { Hardware } from './hardware';
export type { Fit } from './memory';
export type { LocalModel } from './recommendations';
export type { Tuning } from './tuning';
export type { Finding, Proof, Pull, Server as LocalServer, Survey as LocalSurvey };

export interface LocalJob {
  action: LocalAction;
  command: string;
  /** The command is the server itself, and what it prints is its log. */
  isServer: boolean;
}

/** What the wizard has under way. It outlasts the dialog. */
export interface LocalActivity {
  type: 'snapshot';
  pull: Pull | null;
  proof: Proof | null;
  /** Where the latest command was run. */
  terminal: (LocalJob & { id: string; isRunning: boolean }) | null;
}

const ACTIONS = ['mend', 'tune'] as const;
/** `mend` is the server's own `command`, and `tune` the steps of the tuning. */
export type LocalAction = (typeof ACTIONS)[number];

/** The server is that of the session's model if that is an Ollama, else the provider `ollama`. */
const site = { sessionId: z.optional(id) };
const model = z.string().min(1).max(400);
const choice = { ...site, model: model.regex(/^\S+$/), window: z.int().min(1024).max(10_000_000) };

export const localCommands = {
  'local/find': define<Server>()('owner', site),
  'local/survey': define<Survey & { findings: Finding[] }>()('owner', site),
  /** Saves the address only if Ollama answers there. */
  'local/connect': define()('owner', () => ({ ...site, address: z.string().max(2048) })),
  /** Runs one of the commands that the survey shows, in a terminal. */
  'local/run': define()('owner', () => ({ ...site, action: z.enum(ACTIONS) })),
  /** Starts or resumes a download. With `force`, whatever room the disk seems to have. */
  'local/pull': define()('owner', () => ({ ...site, model, force: z.optional(z.boolean()) })),
  'local/cancelPull': define()('owner', {}),
  /** Takes a download that has ended out of the activity. */
  'local/forgetPull': define()('owner', {}),
  /** Has the model do a small task in a temporary folder. Saves nothing. */
  'local/prove': define<Proof>()('owner', choice),
  'local/stopProof': define()('owner', {}),
  /** Saves the model as the default, with its window, and gives it to the session. */
  'local/use': define()('owner', choice),
  /** Why the session's model may be silent. */
  'local/diagnose': define<Finding[]>()('owner', site),
};

export const localTopics = {
  'local/activity': define<LocalActivity>()('owner', {}),
};
