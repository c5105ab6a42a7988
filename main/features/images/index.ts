import { textOf } from '../../core/messages';
import { imagePathsIn } from '../../core/text/image-paths';
import type { EngineApi, Feature } from '../../engine/api/feature';
import { commandRoutes } from '../../engine/api/routes';
import { parentIdOf } from '../../engine/log/authors';
import type { SessionLog } from '../../engine/log/log';
import { imagesCommands } from './contract';
import { readImages } from './reading';

export { imageIn, MOST_BYTES } from './reading';

export function createImages({ sessions }: EngineApi): Feature {
  const commands = commandRoutes(imagesCommands, {
    async 'images/named'({ sessionId, source }, caller) {
      await sessions.getInFolder(parentIdOf(sessionId) ?? sessionId);
      const { session, done } = await sessions.toRead(sessionId);
      try {
        // The paths come from the log, so that a page cannot ask for a file of its choice.
        const paths = imagePathsIn(await textAt(source, session.journal.log));
        return await readImages(paths, session, { isOwner: caller.role === 'owner' });
      } finally {
        done();
      }
    },
  });
  return { name: 'images', commands };
}

/** `ENTRY` is a tool's result, and `ENTRY:INDEX` a block of a reply. */
async function textAt(source: string, log: SessionLog): Promise<string> {
  const [entryId = '', index] = source.split(':');
  const entry = await log.recall(entryId);
  const message = entry?.type === 'message' ? entry.message : undefined;
  if (message?.role === 'tool' && index === undefined)
    return textOf(message.content.filter((block) => block.type === 'text' && !block.hidden));
  const block = message?.role === 'assistant' ? message.content[Number(index)] : undefined;
  return block?.type === 'text' ? block.text : '';
}
