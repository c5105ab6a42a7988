// Questions a write that would put a part of a file in the place of the whole.
import type { FileAccess, PluginApi } from '../../core/plugin';
import { withTexts } from '../../core/text/results';
import { firstUnreadLine } from '../../core/text/unread';
import { doubtAbout } from './fragments';
import { digestOf, signatureOf, type Watches } from './state';

// The start of a larger file is enough to show that it would be lost.
const COMPARED_BYTES = 1_000_000;
const ADVICE = 'To change a part, use edit. Otherwise send all of its content';

export function guardWrites(api: PluginApi, watches: Watches): void {
  api.on('permission', async ({ callId, name, args, verdict, files, preview }, context) => {
    const { path, content } = args;
    if (name !== 'write' || typeof path !== 'string' || typeof content !== 'string') return;
    if (verdict.decision === 'deny') return;
    const before = await textOf(path, files);
    if (!before) return;
    const { questioned, shrinking, blind } = watches.of(context);
    const [text, digest] = [content.slice(0, COMPARED_BYTES), digestOf(content)];
    if (!doubtAbout(before, text, true)) return;
    // The tool has a better answer where the file was not read, or has changed since.
    if (!(await preview().catch(() => undefined))) return void blind.add(digest);
    const isBlind = blind.has(digest);
    const doubt = doubtAbout(before, text, isBlind);
    if (!doubt) return;

    if (doubt.kind === 'fragment') shrinking.set(callId, doubt.loss);
    const unread = await firstUnreadLine(path, files, context.session);
    const reason = `This replaces all of ${path}: ${doubt.reason}`;
    const question = { verdict: { decision: 'ask' as const, reason } };
    if (verdict.decision === 'ask') return question;
    // Who has read all of a file knows what a shorter one drops.
    if (doubt.kind === 'fragment' && unread === undefined && !isBlind) return;
    // Where nobody would be asked, the model is, since it can usually mend this itself.
    const signature = signatureOf(name, args);
    if (questioned.has(signature)) return doubt.kind === 'placeholder' ? question : undefined;
    questioned.add(signature);
    const partly = unread === undefined ? '' : ' You have read only a part of it.';
    const gap = isBlind ? ' You wrote this text before you had read the file.' : partly;
    const insisting = doubt.kind === 'fragment' ? ', or the same call again if this is all' : '';
    return { verdict: { decision: 'deny', reason: `${reason}${gap} ${ADVICE}${insisting}.` } };
  });

  api.on('tool_result', ({ callId, result }, context) => {
    const { shrinking } = watches.of(context);
    const loss = shrinking.get(callId);
    shrinking.delete(callId);
    if (!loss || result.isError) return;
    const note = `It is much shorter now: ${loss} are gone. If you meant to change only a part, write it again in full.`;
    return { result: withTexts(result, [note]) };
  });
}

/** A file that cannot be read is left to the tool, which says why. */
async function textOf(path: string, files: FileAccess): Promise<string | undefined> {
  try {
    if ((await files.stat(path))?.kind !== 'file' || !(await files.mayRead(path))) return undefined;
    const start = await files.read(path, { limit: COMPARED_BYTES });
    return (await files.decode(start, { path }))?.text;
  } catch {
    return undefined;
  }
}
