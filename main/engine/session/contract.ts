import * as z from 'zod';
import type { CommandResult, Completion } from '../../core/commands';
import type { RunEnd } from '../../core/loop';
import { IMAGE_TYPES, type ImageBlock, type Usage } from '../../core/messages';
import { THINKING_LEVELS, type Wait } from '../../core/models';
import { MODES } from '../../core/permissions';
import type { Question } from '../../core/questions';
import type { Retry } from '../../core/reply';
import type { SessionInfo } from '../../core/session-handle';
import { orSay } from '../../core/text/issues';
import { msg, type Words } from '../../core/text/phrase';
import type { ChecklistItem } from '../../core/views';
import type { Unconfined } from '../../platform/sandbox/confiner';
import { define, id, path, text } from '../api/define';
import type { AgentQuestion, Approval } from './approval-contract';
import type { HostedState } from './hosting';
import type { LiveBlock, Page, Row, SubagentView } from './transcript';

export type SessionStatus =
  | 'idle'
  | 'working'
  | 'approval'
  /** Paused by a limit on requests or on a reply's length, by a budget or by a guard. */
  | 'limit'
  | 'done'
  | 'failed'
  /** Cut short by a crash. */
  | 'interrupted'
  /** Running in another process, and read-only here. */
  | 'elsewhere';

/** Text that an editor sends along, such as a selection. The model gets it, and no row shows it. */
export interface Excerpt {
  /** What the message calls it. */
  name: string;
  /** The file that it is from, whose read rules hold for it. */
  path?: string;
  text: string;
}

export interface Draft {
  text: string;
  images: ImageBlock[];
  excerpts?: Excerpt[];
  /** It stands for what the user has done in the agent's own terminal, so the agent has it already. */
  isTyped?: boolean;
}

export interface Goal {
  text: string;
  status: 'active' | 'paused' | 'done';
}

export interface ChecklistProgress {
  done: number;
  total: number;
  /** The step that is in progress. */
  current: string | null;
}

export interface SessionState extends Omit<SessionInfo, 'model' | 'contextWindow'> {
  id: string;
  projectId: string;
  cwd: string;
  status: SessionStatus;
  model: string | null;
  /** `null` with Coppice's own agent. */
  hosted: HostedState | null;
  /** Why no message can be sent. */
  modelProblem: Words | null;
  contextWindow: number | null;
  queue: { id: string; text: string; imageCount: number; author?: string }[];
  approvals: Approval[];
  agentQuestions: AgentQuestion[];
  /** Those of plugins. */
  questions: (Question & { id: string })[];
  statusItems: Words[];
  retry: (Retry & { startedAt: number }) | null;
  waiting: (Wait & { since: number }) | null;
  warnings: Words[];
  checklist: ChecklistItem[];
  goal: Goal | null;
  subagents: SubagentView[];
  /** It may only delegate, read, check and land. */
  isCoordinator: boolean;
}

export type SessionEvent =
  /** Comes first, and again whenever the conversation changed in some other way than by growing. */
  | {
      type: 'snapshot';
      state: SessionState;
      page: Page;
      reply: LiveBlock[];
      /** The end of each running call's output, by the id of its row. */
      outputs: Record<string, string>;
    }
  | { type: 'state'; changes: Partial<SessionState> }
  /** Each row replaces the one with its id, or is added at the end. */
  | { type: 'rows'; rows: Row[] }
  | { type: 'reply_delta'; block: LiveBlock }
  /** The reply is over. The rows take its place; there are none if it is to be tried again. */
  | { type: 'reply_end'; rows: Row[]; usage?: Usage }
  /** The first for a row, whose text is empty, says that the call has started. */
  | { type: 'output'; rowId: string; text: string }
  /** A call that is running has started a command outside the sandbox. */
  | { type: 'unconfined'; rowId: string; sandbox: Unconfined }
  | { type: 'run_end'; end: RunEnd };

export type SendResult = { outcome: 'sent' | 'queued' } | ({ outcome: 'command' } & CommandResult);

export interface Completions {
  /** The items replace the text from this offset up to the cursor. */
  from: number;
  kind: 'command' | 'argument' | 'file';
  items: Completion[];
}

const MOST_IMAGES = 10;
const MOST_EXCERPTS = 100;
const LARGEST_IMAGE_BASE64 = 5_000_000;

const image = z.strictObject({
  type: z.literal('image'),
  mediaType: z.enum(IMAGE_TYPES),
  data: z.string().max(LARGEST_IMAGE_BASE64, orSay(msg`an image holds at most 3.75 MB`)),
});
const choices = z
  .strictObject({
    model: z.string().max(500),
    thinking: z.enum(THINKING_LEVELS),
    mode: z.enum(MODES),
  })
  .partial();

export const sessionCommands = {
  /** Makes a session, or opens the folder's latest, or the one whose id starts with `resume`. */
  'session/start': define<{ sessionId: string; path: string | null }>()('owner', () => ({
    folder: path,
    latest: z.optional(z.boolean()),
    resume: z.optional(id),
    choices: z.optional(choices),
    /** For a new session. Default: Coppice's own. */
    agent: z.optional(z.string().min(1).max(4000)),
    appendedPrompt: z.optional(text),
    maxRequests: z.optional(z.int().min(0)),
    unsaved: z.optional(z.boolean()),
    /** Nobody is there to stop it, so it gives up on a provider that stays out of reach. */
    unattended: z.optional(z.boolean()),
    /** With `unattended`: the client stays between turns, so jobs go on, and it passes questions on. */
    staysOpen: z.optional(z.boolean()),
    /** Whether text was piped into the message. If not told, an unattended one may hold some. */
    piped: z.optional(z.boolean()),
    /** Takes the mode from the settings, not from the earlier runs of a resumed session. */
    resetMode: z.optional(z.boolean()),
    /** Trusts the project's own settings until this process ends. */
    trustProject: z.optional(z.boolean()),
    /** Lists the project, and has every window show the session. */
    focus: z.optional(z.boolean()),
    /** With `focus`: the window offers the earlier sessions, to resume one with these parameters. */
    pick: z.optional(z.boolean()),
  })),
  /** Newest first. Without a folder, those of every project. */
  'session/list': define<
    { id: string; title: string; cwd: string; path: string; updatedAt: number; archived: boolean }[]
  >()('owner', () => ({ folder: z.optional(path) })),
  /** A text that is a `/command` is run, and never reaches the model. Only the owner may. */
  'session/send': define<SendResult>()('driver', () => ({
    sessionId: id,
    text,
    images: z.optional(
      z.array(image).max(MOST_IMAGES, orSay(msg`a message holds at most 10 images`)),
    ),
    excerpts: z.optional(
      z.array(z.strictObject({ name: text, path: z.optional(path), text })).max(MOST_EXCERPTS),
    ),
  })),
  /** Goes on without a new message, after a failure, a crash or a limit. */
  'session/continue': define()('driver', { sessionId: id }),
  /** Returns the messages that were queued. A guest gets their own, and the others stay. */
  'session/stop': define<Draft[]>()('driver', { sessionId: id }),
  'session/choose': define()('owner', { sessionId: id, choices }),
  /** The last rows of a long session that is not in memory, to show while it is read. Else none. */
  'session/glimpse': define<Row[]>()('owner', { sessionId: id }),
  'session/page': define<Page>()('viewer', { sessionId: id, before: id }),
  'session/image': define<ImageBlock>()('viewer', () => ({
    sessionId: id,
    entryId: id,
    index: z.int(),
  })),
  /** `text` is what stands before the cursor. */
  'session/complete': define<Completions | null>()('owner', { sessionId: id, text }),
  /** No `answer` dismisses it. Only `yes` agrees to a `confirm`. A `multiSelect` takes a list. */
  'question/answer': define()('owner', () => ({
    sessionId: id,
    questionId: id,
    answer: z.optional(z.union([text, z.array(text)])),
  })),
  'queue/take': define<Draft>()('driver', { sessionId: id, messageId: id }),
};

export const sessionTopics = {
  session: define<SessionEvent>()('viewer', { sessionId: id }),
};
