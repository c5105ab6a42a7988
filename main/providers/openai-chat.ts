import type { Adapter } from './adapter';
import { readChatReply, type Chunk } from './chat-reply';
import { chatBody } from './chat-request';
import { cacheHeaders, connect } from './openai-client';
import { listModels } from './openai-list';

export const openaiChat: Adapter = {
  async *stream(call) {
    // The SDK's `create` would write the whole conversation out anew each time.
    const chunks = await connect(call.endpoint).post<AsyncIterable<Chunk>>('/chat/completions', {
      body: chatBody(call),
      headers: { 'content-type': 'application/json', ...cacheHeaders(call) },
      stream: true,
      signal: call.signal,
    });
    yield* readChatReply(chunks);
  },
  list: listModels,
};
