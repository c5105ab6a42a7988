// OpenAI Responses: POST /v1/responses. Nothing is stored, so each request carries its whole history.
import { badName, errorBody, missing } from './chat.mjs';
import { TOOL_NAME, promptTokens, sign, sse, textOf, textsOf } from './common.mjs';

const itemsOf = ({ input }) =>
  typeof input === 'string' ? [{ role: 'user', content: input }] : (input ?? []);
const isCall = (item) => item.type === 'function_call' || item.type === 'custom_tool_call';
const isOutput = (item) =>
  item.type === 'function_call_output' || item.type === 'custom_tool_call_output';

/** Declared tools with namespaces flattened. Hosted tools have no name and go by their type. */
const toolsOf = (body) =>
  [body, ...itemsOf(body).filter((item) => item.type === 'additional_tools')]
    .flatMap((holder) => holder.tools ?? [])
    .flatMap((tool) =>
      tool.type === 'namespace'
        ? tool.tools.map((inner) => ({ ...inner, namespace: tool.name }))
        : [{ name: tool.type, ...tool }],
    );

/** Reasoning carries its own signature: a client may replay it without the summary. */
const seal = (text) => `${sign(text)}.${sign(sign(text))}`;
function isSealed(content) {
  const [digest, signature] = content.split('.');
  return content === `${digest}.${signature}` && signature === sign(digest);
}

function checkItems(items) {
  const open = new Set();
  const unanswered = () => ({
    message: `No tool output found for function call ${[...open][0]}.`,
    param: 'input',
  });
  for (const item of items) {
    if (item.role === 'user' && open.size > 0) return unanswered();
    if (isCall(item)) open.add(item.call_id);
    if (isOutput(item) && !open.delete(item.call_id)) {
      return {
        message: `No tool call found for function call output with call_id ${item.call_id}.`,
        param: 'input',
      };
    }
    if (item.type === 'reasoning' && item.encrypted_content && !isSealed(item.encrypted_content)) {
      return {
        message: `The encrypted content for item ${item.id} could not be verified.`,
        code: 'invalid_encrypted_content',
      };
    }
  }
  if (open.size > 0) return unanswered();
}

/** Each output item three ways: finished, as it opens a stream, and as the events in between. */
function* partsOf({ id, thinking, text, calls, searches, split }, body) {
  const deltas = (type, value, fields) =>
    split(value).map((delta) => [`${type}.delta`, { ...fields, delta }]);
  for (const [index, { query, pages = [] }] of searches.entries()) {
    const sources = body.include?.includes('web_search_call.action.sources')
      ? pages.map(({ url }) => ({ type: 'url', url }))
      : undefined;
    const action = { type: 'search', query, sources };
    yield {
      item: { id: `ws_${id}${index}`, type: 'web_search_call', status: 'completed', action },
      start: { status: 'in_progress', action: undefined },
      events: ['in_progress', 'searching', 'completed'].map((state) => [
        `web_search_call.${state}`,
        {},
      ]),
    };
  }
  if (thinking) {
    const part = { type: 'summary_text', text: thinking };
    const at = { summary_index: 0 };
    yield {
      item: {
        id: `rs_${id}`,
        type: 'reasoning',
        summary: [part],
        encrypted_content: seal(thinking),
      },
      start: { summary: [], encrypted_content: undefined },
      events: [
        ['reasoning_summary_part.added', { ...at, part: { ...part, text: '' } }],
        ...deltas('reasoning_summary_text', thinking, at),
        ['reasoning_summary_text.done', { ...at, text: thinking }],
        ['reasoning_summary_part.done', { ...at, part }],
      ],
    };
  }
  if (text) {
    const annotations = searches
      .flatMap(({ pages = [] }) => pages.slice(0, 1))
      .map((page) => ({ type: 'url_citation', ...page, start_index: 0, end_index: text.length }));
    const part = { type: 'output_text', text, annotations };
    const at = { content_index: 0 };
    yield {
      item: {
        id: `msg_${id}`,
        type: 'message',
        role: 'assistant',
        status: 'completed',
        content: [part],
      },
      start: { status: 'in_progress', content: [] },
      events: [
        ['content_part.added', { ...at, part: { ...part, text: '' } }],
        ...deltas('output_text', text, { ...at, logprobs: [] }),
        ['output_text.done', { ...at, text, logprobs: [] }],
        ['content_part.done', { ...at, part }],
      ],
    };
  }
  for (const [i, { id: call_id, name, args }] of calls.entries()) {
    const tool = toolsOf(body).find((declared) => declared.name === name);
    const [type, prefix, field] =
      tool?.type === 'custom'
        ? ['custom_tool_call', 'ctc', 'input']
        : ['function_call', 'fc', 'arguments'];
    yield {
      item: {
        id: `${prefix}_${id}${i}`,
        type,
        status: 'completed',
        call_id,
        name,
        namespace: tool?.namespace,
        [field]: args,
      },
      start: { status: 'in_progress', [field]: '' },
      events: [
        ...deltas(`${type}_${field}`, args),
        [`${type}_${field}.done`, { name, [field]: args }],
      ],
    };
  }
}

function whole(reply, body) {
  const { usage } = reply;
  return {
    id: `resp_${reply.id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    model: reply.model,
    status: reply.truncated ? 'incomplete' : 'completed',
    error: null,
    incomplete_details: reply.truncated ? { reason: 'max_output_tokens' } : null,
    output: [...partsOf(reply, body)].map((part) => part.item),
    usage: {
      input_tokens: promptTokens(usage),
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: promptTokens(usage) + usage.output,
    },
  };
}

/** @type {import('./common.mjs').Format} */
export const responses = {
  name: 'responses',
  streamType: 'text/event-stream',
  callPrefix: 'call_',
  wantsStream: (body) => body.stream === true,

  summarise(body) {
    const items = itemsOf(body);
    const textsFrom = (...roles) =>
      items.filter((item) => roles.includes(item.role)).flatMap((item) => textsOf(item.content));
    return {
      system: [...textsOf(body.instructions), ...textsFrom('system', 'developer')].join('\n'),
      toolNames: toolsOf(body).map((tool) => tool.name),
      toolResults: items
        .filter(isOutput)
        .map((item) => ({ id: item.call_id, text: textOf(item.output), isError: false })),
      userTexts: textsFrom('user'),
    };
  },

  validate(body) {
    if (!body.model) return missing('model');
    if (!body.input) return missing('input');
    if (body.previous_response_id) {
      const message = `Previous response with id '${body.previous_response_id}' not found.`;
      return { message, param: 'previous_response_id', code: 'previous_response_not_found' };
    }
    const bad = toolsOf(body).findIndex((tool) => !TOOL_NAME.test(tool.name));
    return bad >= 0 ? badName(`tools[${bad}].name`) : checkItems(itemsOf(body));
  },

  overflow: () => ({
    message:
      'Your input exceeds the context window of this model. Please adjust your input and try again.',
    param: 'input',
    code: 'context_length_exceeded',
  }),
  errorBody,
  errorChunk({ error }) {
    const response = {
      object: 'response',
      status: 'failed',
      output: [],
      error: { code: error?.code ?? error?.type, message: error?.message },
    };
    return sse({ type: 'response.failed', response }, 'response.failed');
  },
  whole,

  *chunks(reply, body) {
    let sequence = 0;
    const event = (name, fields) =>
      sse({ type: `response.${name}`, sequence_number: sequence++, ...fields }, `response.${name}`);
    const response = whole(reply, body);
    const pending = {
      ...response,
      status: 'in_progress',
      incomplete_details: null,
      output: [],
      usage: null,
    };
    yield event('created', { response: pending });
    yield event('in_progress', { response: pending });
    for (const [output_index, { item, start, events }] of [...partsOf(reply, body)].entries()) {
      yield event('output_item.added', { output_index, item: { ...item, ...start } });
      for (const [name, fields] of events)
        yield event(name, { item_id: item.id, output_index, ...fields });
      yield event('output_item.done', { output_index, item });
    }
    yield event(response.status, { response });
  },
};
