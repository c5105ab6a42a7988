// The words in which services refuse a request, by what they mean.

const anyOf = (...wordings: string[]) => new RegExp(wordings.join('|'), 'i');

export const OVERFLOW = anyOf(
  '(prompt|input) (is )?too long', // Anthropic, Bedrock, z.ai, Ollama
  'prompt exceeds max length', // z.ai
  'context.(length|window|size).(has been )?exceed', // OpenAI's code, LiteLLM, MiniMax, llama.cpp
  "exceeds? (the )?(model'?s )?(available )?context", // OpenAI, Anthropic, llama.cpp, Ollama
  'input tokens exceed the configured limit', // OpenAI
  'max_new_tokens. must be <=', // Text Generation Inference
  'max(imum)?( allowed)? (context|prompt|input|model) length', // OpenAI, OpenRouter, xAI, Mistral
  'context length (is|of) only', // vLLM, LM Studio
  "(longer|greater) than the (model'?s )?context length", // Ollama, LM Studio, Together
  'reduce the length of the messages', // Groq
  'token count.*exceeds the (maximum|limit)', // Gemini, Copilot
  'exceeded model token limit', // Moonshot
  'range of input length should be', // DashScope
);

export const POLICY_CODE = /policy|invalid_prompt|content_filter|data_?inspection/i;
export const POLICY = anyOf(
  'content management policy', // Azure
  '(content|usage) (polic(y|ies)|guidelines)', // OpenAI, xAI
  'input was flagged|requires moderation', // OpenRouter
  'content exists risk', // DeepSeek
);

/** Sent inside a stream, where there is no status to say that another try is in vain. */
export const FAULTY_REQUEST_CODE = /^invalid|image|mismatch|not_found|permission/;

export const UNPARSED_CALL = anyOf(
  'error parsing tool call|tool call parsing failed', // Ollama
  'failed to parse (tool call|input at pos)', // llama.cpp
  'tool_use_failed|tool call validation failed', // Groq
);

/** Ollama's parsers for some families pass on the words of Go's libraries, and no more. */
export const OLLAMA_PARSER = anyOf(
  'XML syntax error|parse XML|expected element type',
  "invalid character '|unexpected end of JSON input|cannot unmarshal",
);

/** Gemini and xAI say so with a 400. */
export const WRONG_KEY =
  /api key not valid|valid api key|(incorrect|invalid) api key|api key expired/i;
export const UNKNOWN_MODEL =
  /model_not_found|not a valid model|invalid model|model.*(not found|not exist)/i;
export const NO_CREDIT = /insufficient_quota|credit balance|insufficient balance/i;

/** The parameter itself is unwelcome, and not the value that it had. */
export const UNKNOWN_PARAMETER = anyOf(
  'not support (the )?parameter|(unsupported|unknown|unrecognized) (request )?(parameter|argument|name|field)',
  'extra.(inputs|forbidden)|not support thinking',
);
export const THINKING = /reasoning|thinking|think value|effort/i;
/** These speak of thinking that was sent back, and not of how much is wanted. */
export const EARLIER_THINKING =
  /signature|encrypted.content|thinking.? block|reasoning.?.?(item|content|details)/i;
