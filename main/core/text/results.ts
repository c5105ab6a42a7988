// The shapes in which a bundled plugin hands over plain text.
import { textBlock, type Content, type ReplyBlock } from '../messages';
import type { ToolResult } from '../tools';
import type { Words } from './phrase';

/** A tool's result, for the model. */
export function textResult(text: string) {
  return { content: [textBlock(text)] };
}

/** A command's result, for the user. */
export function textView(text: Words) {
  return { view: { type: 'text' as const, text } };
}

/** A part of the user's message that only the model sees. */
export function noteBlock(text: string) {
  return { ...textBlock(`<note>${text}</note>`), hidden: true };
}

/** A tool's result, with more for the model at its end. */
export function withTexts(result: ToolResult, texts: string[]): ToolResult {
  return { ...result, content: [...result.content, ...texts.map(textBlock)] };
}

/** The text of a message or a result, without what only the model sees. */
export function shownText(blocks: readonly (Content | ReplyBlock)[]): string {
  return blocks
    .flatMap((block) => (block.type === 'text' && !block.hidden ? block.text : []))
    .join('\n');
}
