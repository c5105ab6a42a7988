import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { CoppiceError } from '../../core/text/phrase';
import type { DecodedText } from '../../core/tools';
import type { ParamsOf } from '../../engine/api/define';
import { recordedPath } from '../../engine/checkpoints/disk';
import type { Session } from '../../engine/session/session';
import { writeAtomically } from '../../platform/files/atomic-write';
import { requireCodec } from '../../platform/files/codecs';
import { ignoreMissing } from '../../platform/files/entries';
import { readRealFile } from '../../platform/files/real-file';
import { isInside, realDestination } from '../../platform/files/real-path';
import type { fileCommands, LineEnd, TextEdit } from './contract';
import { asUser } from './entries';
import { replacementsFor } from './line-ends';
import { within } from './paths';
import { describe, filesOf, LARGEST_TEXT_MB, versionOf } from './reading';

type Order = Omit<ParamsOf<(typeof fileCommands)['files/save']>, 'sessionId'>;

class Outdated extends Error {}

const LARGEST_BYTES = LARGEST_TEXT_MB * 2 ** 20;

export async function save(session: Session, order: Order) {
  const { workspace } = session;
  const { version, edits, encoding, lineEnd = '\n' } = order;
  const path = await realDestination(within(workspace.cwd, order.path));
  // A sandboxed command could have put a link in the place of a file that it deleted.
  if (version === null && !isInside(workspace.cwd, path))
    throw CoppiceError.usage`${path} is outside the agent's folder.`;
  const files = filesOf(workspace);
  /** `null` if nothing is there. */
  const bytesNow = async () => {
    if (!(await stat(path).catch(ignoreMissing))) return null;
    const bytes = await readRealFile(path, LARGEST_BYTES);
    if (!bytes) throw new Outdated();
    return bytes;
  };
  try {
    const old = await bytesNow();
    const adding = edits.map(({ insert }) => insert).join('');
    const decoded = await files.decode(old ?? Buffer.alloc(0), { path, encoding, adding });
    if (!decoded || version !== (old && (await versionOf(old, decoded.text)))) return null;
    const bytes = await edited(decoded, edits, lineEnd);
    if (bytes.length > LARGEST_BYTES)
      throw CoppiceError.usage`Nothing was saved: the editor writes at most ${LARGEST_TEXT_MB} MB.`;
    const confirm = async () => {
      if (!isDeepStrictEqual(await bytesNow(), old)) throw new Outdated();
    };
    const write = () => writeAtomically(path, bytes, undefined, confirm);
    const action = version === null ? 'created' : 'edited';
    await asUser(
      session,
      { action, paths: [path] },
      [await recordedPath(workspace.cwd, path)],
      write,
    );
    // The editor goes on with this reading, whatever a guess would now make of the bytes.

    const saved = await files.decode(bytes, { encoding: decoded.encoding });
    return await describe(path, bytes, { ...decoded, text: saved?.text ?? '' });
  } catch (error) {
    if (error instanceof Outdated) return null;
    throw error;
  }
}

/** Says in the user's terms what cannot be done. */
async function edited(decoded: DecodedText, edits: TextEdit[], lineEnd: LineEnd) {
  const replacements = replacementsFor(decoded.text, edits, lineEnd);
  try {
    return decoded.replace(replacements);
  } catch {
    const { encoding, isUnsure } = decoded;
    if (isUnsure)
      throw CoppiceError.failed`Nothing was saved: it is not certain that the file is in ${encoding}. Choose its encoding below the text, and save again.`;
    const codec = await requireCodec(encoding);
    const added = new Set(replacements.map(({ text }) => text).join(''));
    const stranger = [...added].find((each) => codec.decode(codec.encode(each)) !== each);
    throw stranger === undefined
      ? CoppiceError.failed`Nothing was saved: the change runs into bytes that are not valid ${encoding}.`
      : CoppiceError.failed`Nothing was saved: the file is in ${encoding}, which cannot hold "${stranger}".`;
  }
}
