import { z } from 'zod';
import type { Words } from '../../core/text/phrase';
import { define, id, path } from '../../engine/api/define';

/** Lines and columns count from 1, columns in UTF-16 units. */
export interface CodePlace {
  /** From the agent's folder, with forward slashes. Absolute for a file outside. */
  path: string;
  line: number;
  column: number;
}

export interface Problem extends CodePlace {
  endLine: number;
  endColumn: number;
  severity: 'error' | 'warning';
  message: string;
  code?: string;
}

export interface LanguageServerStatus {
  name: string;
  /** The folder that it serves, if that is not the agent's. */
  folder: string;
  /** One that `rests` starts again when it is needed. */
  state: 'works' | 'ready' | 'rests' | 'missing' | 'untrusted' | 'failed';
  problem?: Words;
}

export interface ProblemsState {
  /** By file, those with errors first. */
  problems: Problem[];
  omitted: number;
  servers: LanguageServerStatus[];
}

const place = () => ({ sessionId: id, path, line: z.int().min(1), column: z.int().min(1) });

export const problemCommands = {
  /** Checks the workspace's source files, the newest first. Servers that had failed are tried again. */
  'problems/check': define<{ checked: number; left: number }>()('owner', { sessionId: id }),
  'code/definition': define<CodePlace[]>()('owner', place),
  /** Markdown, or empty. */
  'code/hover': define<string>()('owner', place),
};

export const problemTopics = {
  /** Of the workspace, or of the one file, which is then kept checked. */
  problems: define<{ type: 'snapshot'; state: ProblemsState }>()('owner', () => ({
    sessionId: id,
    path: z.optional(path),
  })),
};
