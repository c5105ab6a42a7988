// An editor's prompt, as a message of ours.
import { isUtf8 } from 'node:buffer';
import { isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as acp from '@agentclientprotocol/sdk';
import type { ImageBlock } from '../../core/messages';
import { imageTypeOf } from '../../core/text/images';
import { CoppiceError } from '../../core/text/phrase';
import type { Draft, Excerpt } from '../../engine/session/contract';
import { isInside } from '../../platform/files/real-path';

export type Prompt = Draft & { excerpts: Excerpt[] };

export function draftOf(blocks: acp.ContentBlock[], cwd: string): Prompt {
  const draft: Prompt = { text: '', images: [], excerpts: [] };
  // Editors cut a sentence into blocks where it names a file.
  const write = (text: string) => {
    const isApart = !draft.text || /[\s(]$/.test(draft.text) || /^[\s.,;:!?)]/.test(text);
    draft.text += isApart ? text : ` ${text}`;
  };
  const embed = (uri: string, text: string) => {
    const { path, name, place } = whereIs(uri, cwd);
    draft.excerpts.push({ name: name + place, path, text });
    write(`\`${name}${place}\``);
  };

  for (const [index, block] of blocks.entries()) {
    if (block.type === 'text') {
      if (blocks[index - 1]?.type === 'text') draft.text += '\n';
      write(block.text);
    } else if (block.type === 'image') {
      const image = imageIn(Buffer.from(block.data, 'base64'));
      if (!image) throw CoppiceError.usage`An image must be a PNG, JPEG, GIF or WebP.`;
      draft.images.push(image);
    } else if (block.type === 'resource_link') write(mentionOf(block, cwd));
    else if (block.type === 'audio') throw CoppiceError.usage`Coppice takes no audio.`;
    else if ('text' in block.resource) embed(block.resource.uri, block.resource.text);
    else {
      const { uri, blob } = block.resource;
      const bytes = Buffer.from(blob, 'base64');
      const image = imageIn(bytes);
      if (image) draft.images.push(image);
      else if (isUtf8(bytes)) embed(uri, bytes.toString());
      else if (whereIs(uri, cwd).path) write(mentionOf({ uri, name: uri }, cwd));
      else throw CoppiceError.usage`${uri} is neither text nor an image.`;
    }
  }
  return draft;
}

function imageIn(bytes: Buffer): ImageBlock | undefined {
  const mediaType = imageTypeOf(bytes);
  return mediaType && { type: 'image', mediaType, data: bytes.toString('base64') };
}

/** As if it had been typed, so that the file is attached by the usual rules. */
function mentionOf(link: { uri: string; name: string }, cwd: string): string {
  const { path, name, place } = whereIs(link.uri, cwd);
  if (!path) return link.name === link.uri ? link.uri : `[${link.name}](${link.uri})`;
  const mention = /\s|[.,;:!?)]$/.test(name) ? `@"${name}"` : `@${name}`;
  return place ? `${mention} (${place})` : mention;
}

/** `place` is a part of the file, such as `#L10:20`. */
function whereIs(uri: string, cwd: string): { path?: string; name: string; place: string } {
  try {
    const path = isAbsolute(uri) ? uri : fileURLToPath(uri);
    const name = isInside(cwd, path) ? relative(cwd, path) || '.' : path;
    return { path, name, place: isAbsolute(uri) ? '' : new URL(uri).hash };
  } catch {
    return { name: uri, place: '' };
  }
}
