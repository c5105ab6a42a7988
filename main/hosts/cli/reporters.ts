import type { EndCause } from '../../core/hooks';
import { msg, type Words } from '../../core/text/phrase';
import { say } from '../speech';
import type { HeadlessEvent } from './events';
import { printAnswer, printError, printProgress, printVerbatim } from './terminal-output';

export type Reporter = (event: HeadlessEvent) => void;

const ENDINGS: Partial<Record<EndCause, Words>> = {
  aborted: msg`Stopped. Go on with -c.`,
  max_turns: msg`Reached the limit on model requests. Go on with -c, or raise --max-turns.`,
};

const WAITS = {
  queued: msg`Waiting for the model, which is busy with another request…`,
  loading: msg`Loading the model…`,
  compacting: msg`Summarising the conversation…`,
};

export function jsonReporter(): Reporter {
  return (event) => {
    process.stdout.write(`${JSON.stringify(event)}\n`);
    reportProblem(event);
  };
}

/** The last reply goes to stdout, and all that led to it to stderr. */
export function textReporter(): Reporter {
  let answer = '';
  return (event) => {
    if (event.type === 'reply' || event.type === 'tool_call') {
      if (answer) printVerbatim(answer);
      answer = event.type === 'reply' ? event.text.trim() : '';
    }
    if (event.type === 'session' && event.path) printProgress(msg`Session ${event.id}`);
    else if (event.type === 'tool_call') printVerbatim(`> ${event.tool} ${event.summary}`);
    else if (event.type === 'tool_result' && event.isError) {
      printVerbatim(`  ${event.tool}: ${event.text.trim().split('\n').at(-1)?.slice(0, 200)}`);
    } else if (event.type === 'waiting' && event.phase !== 'reading') {
      printProgress(WAITS[event.phase]);
    } else if (event.type === 'compaction') printProgress(compactionWords(event));
    else if (event.type === 'retry') printProgress(retryWords(event));
    else if (event.type === 'agent_end' && answer) printAnswer(answer);
    reportProblem(event);
  };
}

function reportProblem(event: HeadlessEvent): void {
  if (event.type === 'notice') printError(event.text);
  const problem = event.type === 'agent_end' && (event.error ?? ENDINGS[event.cause]);
  if (problem) printError(problem);
}

export function compactionWords(event: HeadlessEvent & { type: 'compaction' }): Words {
  return event.summarised
    ? msg`Summarised the conversation: ${event.tokensBefore} tokens to ${event.tokensAfter}.`
    : msg`Cleared old results: ${event.tokensBefore} tokens to ${event.tokensAfter}.`;
}

export function retryWords({
  reason,
  delayMs,
  attempt,
  of,
}: HeadlessEvent & { type: 'retry' }): string {
  const next = msg`Trying again in ${Math.ceil(delayMs / 1000)} s (${attempt} of ${of}).`;
  return `${say(reason)} ${say(next)}`;
}
