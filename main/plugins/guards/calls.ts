// Duplicates within a reply, and calls that come round again and again.
import type { JsonObject, PluginApi, SessionHandle, ToolResult } from '../../core/plugin';
import { textResult, withTexts } from '../../core/text/results';
import { NOTED_ROUND } from './cycles';
import { digestOf, signatureOf, type Watches } from './state';

const DUPLICATE = 'this reply has the same call twice. Only the first was taken.';
const EXHAUSTED =
  'you have repeated this call and got the same result each time. Use that result, ' +
  'do something different, or tell the user what is in your way.';
// Only looking again shows whether someone else has changed something, and it does no harm.
const RECHECKED = ['read', 'grep', 'glob', 'job_output'];
// Long output is saved under a new name each time.
const SAVED_OUTPUT = /[\da-f]{12}\.txt/g;

export function guardCalls(api: PluginApi, watches: Watches): void {
  const onlyReads = (name: string, session: SessionHandle) =>
    api.experimental.listTools(session).some((tool) => tool.name === name && tool.kind === 'read');

  api.on('turn_end', (_event, context) => watches.of(context).endReply());

  api.on('tool_call', ({ callId, name, args }, context) => {
    const watch = watches.of(context);
    const { seen, open } = watch;
    const signature = signatureOf(name, args);
    if (seen.has(signature)) return { deny: DUPLICATE };
    seen.set(signature, onlyReads(name, context.session));
    const earlier = watch.cycles.exhausted(signature);
    if (earlier && !RECHECKED.includes(name)) return { deny: EXHAUSTED };
    open.set(callId, { step: earlier ?? watch.cycles.begin(signature), recheck: !!earlier });
    return undefined;
  });

  api.on('tool_result', ({ callId, name, args, result, ran }, context) => {
    const watch = watches.of(context);
    const { seen, open } = watch;
    const { step, recheck } = open.get(callId) ?? {};
    if (!step) return undefined;
    const digest = digestOf(JSON.stringify(result.content).replace(SAVED_OUTPUT, ''));
    const waited = waitedForJob(name, args, result);
    if (recheck && !waited && digest === step.result) {
      return { result: { ...textResult(`Refused: ${EXHAUSTED}`), isError: true } };
    }
    watch.progressed ||= ran || wasDeniedByUser(result);
    const changed = ran && changedFile(result);
    const acted = ran && !onlyReads(name, context.session);
    if (acted) {
      watch.cycles.pardon();
      for (const [signature, reads] of seen) {
        if (reads || (changed && signature !== step.signature)) seen.delete(signature);
      }
    }
    const movedOn =
      changed || (acted && api.experimental.changedFiles(context.session, callId).length > 0);
    if (movedOn || recheck || waited) return void watch.cycles.reset();

    const round = watch.cycles.finish(step, digest);
    if (round < NOTED_ROUND) return undefined;
    const note = `[This call has had the same result ${round} times. Try something else.]`;
    return { result: withTexts(result, [note]) };
  });
}

/** Someone who is answering has no need of a guard to stop the run. */
function wasDeniedByUser({ content: [first] }: ToolResult): boolean {
  return first?.type === 'text' && first.text.startsWith('The user denied');
}

/** A long build may be silent through many waits. */
function waitedForJob(name: string, args: JsonObject | undefined, result: ToolResult): boolean {
  const [first] = result.content;
  const isRunning = first?.type === 'text' && /^Job .*\) is running\b/m.test(first.text);
  return name === 'job_output' && Number(args?.wait) > 0 && isRunning;
}

function changedFile({ isError, view }: ToolResult): boolean {
  return !isError && view?.type === 'diff' && view.added + view.removed > 0;
}
