// What a server returns, as text and images that a model can take.
import { isDeepStrictEqual } from 'node:util';
import { isObject, type Content, type JsonObject, type ToolResult } from '../../core/plugin';
import { imageTypeOf, LARGEST_IMAGE_BYTES } from '../../core/text/images';
import { parseValue } from '../../core/text/parse-value';
import { clip, listOf } from './text';

export const MOST_IMAGES = 20;
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|javascript)\b/;

const say = (text: string): Content => ({ type: 'text', text: text.toWellFormed() });

export function toolResultOf({ content, structuredContent, isError }: JsonObject): ToolResult {
  const blocks = contentOf(content);
  const hasData = structuredContent !== undefined && structuredContent !== null;
  if (hasData && !isRepeated(structuredContent, blocks))
    blocks.push(say(JSON.stringify(structuredContent)));
  return { content: blocks.length > 0 ? blocks : [say('(no output)')], isError: isError === true };
}

/** Servers are told to repeat the data as text. Many also wrap a plain result, as `{"result": …}`. */
function isRepeated(data: unknown, blocks: Content[]): boolean {
  const values = isObject(data) ? Object.values(data) : [];
  const forms = values.length === 1 ? [data, values[0]] : [data];
  const says = (text: string) => (form: unknown) =>
    form === text || isDeepStrictEqual(parseValue(text), form);
  return blocks.some((block) => block.type === 'text' && forms.some(says(block.text)));
}

export function resourceResultOf({ contents }: JsonObject): ToolResult {
  return toolResultOf({ content: listOf(contents).map((resource) => ({ resource })) });
}

export function contentOf(content: unknown): Content[] {
  let images = 0;
  return [content ?? []]
    .flat()
    .map(blockOf)
    .filter((block) => block.type !== 'text' || block.text.trim() !== '')
    .map((block) =>
      block.type === 'image' && ++images > MOST_IMAGES
        ? say(`[An image beyond the first ${MOST_IMAGES}, which is left out.]`)
        : block,
    );
}

function blockOf(block: unknown): Content {
  if (!isObject(block)) return say(typeof block === 'string' ? block : '');
  const { text, data, resource, mimeType, uri } = block;
  if (typeof text === 'string') return say(text);
  if (typeof data === 'string') return binary(data, mimeType, '');
  if (isObject(resource)) {
    const heading = `Resource ${clip(resource.uri, 2000)}:\n`;
    if (typeof resource.text === 'string') return say(heading + resource.text);
    if (typeof resource.blob === 'string') return binary(resource.blob, resource.mimeType, heading);
  }
  return say(
    typeof uri === 'string' ? `Resource link: ${resourceLine(block)}` : JSON.stringify(block),
  );
}

export function resourceLine({ uri, uriTemplate, name, description }: JsonObject): string {
  const parts = [clip(uri ?? uriTemplate, 2000), clip(name, 200), clip(description, 200)];
  return parts.filter(Boolean).join(' — ');
}

function binary(encoded: string, mimeType: unknown, heading: string): Content {
  const bytes = Buffer.from(encoded.replace(/^data:[^,]*,/, ''), 'base64');
  const type = clip(mimeType, 100) || 'unknown';
  const mediaType = imageTypeOf(bytes);
  if (mediaType) {
    return bytes.length > LARGEST_IMAGE_BYTES
      ? say(`${heading}[Too large an image. Ask for one under ${LARGEST_IMAGE_BYTES} bytes.]`)
      : { type: 'image', mediaType, data: bytes.toString('base64') };
  }
  if (TEXT_TYPE.test(type)) return say(heading + bytes.toString());
  return say(`${heading}[${bytes.length} bytes of the type ${type}, which cannot be shown.]`);
}
