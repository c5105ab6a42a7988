import type { SessionHandle } from '../../core/session-handle';
import type { Checkpoints } from '../checkpoints/checkpoints';
import type { Journal } from '../log/journal';
import type { Workspace } from '../workspace/workspace';
import type { Approvals } from './approvals';
import type { Feed } from './feed';

/** What the calls of a session need from it. */
export interface ToolHost {
  handle: SessionHandle;
  workspace: Workspace;
  checkpoints: Checkpoints;
  journal: Journal;
  feed: Feed;
  approvals: Approvals;
  origin?: { parent: ToolHost };
  subagents: { readonly isAtWork: boolean };
  /** Where results that are too long for the model are saved whole. */
  outputFolder: string;
  /** Tells watchers what has changed in the session's state. */
  publish(): void;
}
