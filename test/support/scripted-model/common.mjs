// Types and small functions shared by the server and the wire formats.
import { createHash } from 'node:crypto';

/**
 * What the model does in answer to one request.
 * @typedef {object} Step
 * @property {string} [text]
 * @property {string} [thinking]
 * @property {{ name: string, args?: object | string, id?: string }[]} [toolCalls] A string `args` is sent as is.
 * @property {Search[]} [searches] Made by the provider, if the request offers its search tool.
 * @property {number} [chunkChars] Characters in each streamed delta. Default: one delta for each block.
 * @property {number} [chunkDelayMs] Pause between wire chunks.
 * @property {(index: number) => Promise<void>} [beforeChunk] Each wire chunk waits for it.
 * @property {'length'} [stop] End as if the output limit had been reached.
 * @property {Partial<Usage>} [usage] Default: estimated at 4 bytes a token.
 * @property {number} [status] HTTP status; 400 or more sends an error body.
 * @property {string | object} [error] A message, or a whole error body. Without `status`, a stream fails midway.
 * @property {Record<string, string>} [headers] Extra response headers.
 * @property {number} [dropAfterChunks] Cut the connection after this many wire chunks.
 * @property {true} [hang] Never answer; with `dropAfterChunks`, go silent there instead of cutting.
 * @property {string[]} [raw] Literal wire chunks, sent in place of a generated reply.
 */

/** @typedef {{ query: string, pages?: { url: string, title: string }[], error?: string }} Search */

/** @typedef {{ input: number, output: number, cacheRead: number, cacheWrite: number }} Usage `input` excludes cached tokens. */

/**
 * The parts of a request that read the same in every format. They cover its whole history.
 * @typedef {object} Summary
 * @property {string} system
 * @property {string[]} toolNames
 * @property {{ id: string, text: string, isError: boolean }[]} toolResults Only Anthropic's format carries `isError`.
 * @property {string[]} userTexts
 */

/**
 * @typedef {object} Received
 * @property {number} at `performance.now()` when the body was complete.
 * @property {number} [doneAt] `performance.now()` when the reply ended or the connection closed.
 * @property {'anthropic' | 'chat' | 'responses' | 'ollama'} format
 * @property {import('node:http').IncomingHttpHeaders} headers
 * @property {any} body
 * @property {number} bytes
 * @property {string} [rejected] Why the request was answered with 400.
 */

/** @typedef {Received & Summary} ModelRequest */

/**
 * A step with its defaults filled in.
 * @typedef {object} Reply
 * @property {string} id
 * @property {string} model
 * @property {string} text
 * @property {string} thinking
 * @property {{ id: string, name: string, args: string }[]} calls
 * @property {Search[]} searches
 * @property {boolean} truncated
 * @property {Usage} usage
 * @property {(text: string) => string[]} split Cuts text into deltas.
 */

/** @typedef {{ message: string, param?: string, code?: string }} Problem */

/**
 * @typedef {object} Format
 * @property {Received['format']} name
 * @property {string} streamType Content type of a streamed reply.
 * @property {string} callPrefix Start of generated tool call ids.
 * @property {(body: any) => boolean} wantsStream
 * @property {(body: any) => Summary} summarise
 * @property {(body: any) => Problem | undefined} validate
 * @property {(tokens: number, window: number) => Problem} overflow
 * @property {(status: number, problem: Problem) => object} errorBody
 * @property {(errorBody: any) => string} errorChunk
 * @property {(reply: Reply, body: any) => object} whole
 * @property {(reply: Reply, body: any) => Iterable<string>} chunks
 */

export const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

/** @param {number} bytes */
export const tokensIn = (bytes) => Math.ceil(bytes / 4);

/** @param {Usage} usage */
export const promptTokens = (usage) => usage.input + usage.cacheRead + usage.cacheWrite;

/**
 * Depends on the text alone, so a saved session can be resumed against a new server.
 * @param {string} text
 */
export const sign = (text) => createHash('sha256').update(`scripted:${text}`).digest('base64');

/**
 * One server-sent event.
 * @param {object} data
 * @param {string} [event]
 */
export const sse = (data, event) =>
  `${event ? `event: ${event}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

/**
 * The texts in a `content` field, which is a string or a list of parts.
 * @param {any} content
 * @returns {string[]}
 */
export function textsOf(content) {
  if (typeof content === 'string') return [content];
  return (content ?? []).map((part) => part.text).filter((text) => typeof text === 'string');
}

/** @param {any} content */
export const textOf = (content) => textsOf(content).join('\n');

/**
 * Arguments for formats that carry them as a value. Text that is not JSON stays a string.
 * @param {string} args
 */
export function argsValue(args) {
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}
