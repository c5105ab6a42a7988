// The task that proves a model, and the verdict on how it went.
import type { RunEnd } from '../../core/loop';
import { msg, type Words } from '../../core/text/phrase';
import { failure, warning, type Finding } from './findings';

export const PROOF_FILE = 'limits.js';
export const PROOF_TASK = `Read ${PROOF_FILE}, then edit it so that MAX_RETRIES is 5. Change nothing else.`;
export const PROOF_BEFORE =
  'export const TIMEOUT_SECONDS = 30;\nexport const MAX_RETRIES = 2;\n' +
  'export const PAGE_SIZE = 50;\n';
const PROOF_AFTER = PROOF_BEFORE.replace('= 2;', '= 5;');
const SLOW_TOKENS_PER_SECOND = 5;

export interface ProofCall {
  tool: string;
  summary: string;
  /** Absent while it runs. */
  failed?: boolean;
}

export interface Proof {
  model: string;
  state: 'loading' | 'working' | 'passed' | 'failed' | 'stopped';
  /** When it came into that state. */
  since: number;
  calls: ProofCall[];
  loadMs?: number;
  /** The model was in memory before, so `loadMs` says little. */
  wasLoaded?: boolean;
  tokensPerSecond?: number;
  /** As the server reports them. */
  window?: number;
  gpuShare?: number;
  findings: Finding[];
}

interface Outcome {
  end: RunEnd;
  calls: ProofCall[];
  /** What the file holds in the end. */
  text: string | undefined;
}

const ANOTHER = msg`Try again, or take a larger model or one that is made for tools.`;

/** Why the model failed, if it did. */
export function proofFailure({ end, calls, text }: Outcome): Finding | undefined {
  if (end.cause === 'context_limit') {
    return failure(msg`The window is too small even for this task. Choose a larger one.`);
  }
  // Ollama drops a call that it cannot parse, or answers it with an error.
  if (end.failure === 'unparsed_call' || (end.cause === 'stopped' && calls.length === 0)) {
    return failure(msg`The model could not write a call that Ollama can read. ${ANOTHER}`);
  }
  if (end.cause === 'error') return serverFailure(end.error ?? '');
  if (text?.trim() !== PROOF_AFTER.trim()) {
    if (calls.length === 0)
      return failure(msg`The model answered without calling a tool. ${ANOTHER}`);
    if (text !== PROOF_BEFORE) return failure(msg`The model changed the file wrongly. ${ANOTHER}`);
    const tried = calls.some(({ tool }) => tool === 'edit' || tool === 'write');
    if (!tried && calls.every(({ failed }) => failed)) {
      return failure(msg`None of the model's calls worked. ${ANOTHER}`);
    }
    return failure(
      tried
        ? msg`The model could not write an edit that applies. ${ANOTHER}`
        : msg`The model never edited the file. ${ANOTHER}`,
    );
  }
  if (end.cause === 'done') return undefined;
  return failure(msg`The model made the edit, but then did not stop. ${ANOTHER}`);
}

export function serverFailure(message: Words): Finding {
  if (/memory|cudaMalloc|allocat/i.test(String(message))) {
    return failure(msg`The model does not fit. Take a smaller model or window. ${message}`);
  }
  if (/runner|unable to load|unknown model architecture|EOF/i.test(String(message))) {
    return failure(msg`Ollama could not run the model. Update Ollama, or take another. ${message}`);
  }
  return failure(message);
}

export function speedFindings(tokensPerSecond: number | undefined): Finding[] {
  if (tokensPerSecond === undefined || tokensPerSecond >= SLOW_TOKENS_PER_SECOND) return [];
  return [warning(msg`At this speed a task takes many minutes. A smaller model is faster.`)];
}
