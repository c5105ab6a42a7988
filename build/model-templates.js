// Chat templates for small ChatML models, since SmolLM2's own shows no tools. That of the tests is in
// Ollama's language and in llama.cpp's, with worked examples: without them 135M calls no tool.

const turn = (role, text) => `<|im_start|>${role}\n${text}<|im_end|>\n`;
const call = (name, args) => `<tool_call>\n{"name": "${name}", "arguments": ${args}}\n</tool_call>`;
const result = (text) => turn('user', `Result:\n${text}`);
const step = (name, args, text) => turn('assistant', call(name, args)) + result(text);

// No file, command or value of a test's task is among them.
const EXAMPLES = [
  turn('user', 'Look at app.py and set the port to 9000.'),
  step('read', '{"path": "app.py"}', '1\thost = "local"\n2\tport = 80'),
  step(
    'edit',
    '{"path": "app.py", "old_string": "port = 80", "new_string": "port = 9000"}',
    'Edited app.py.',
  ),
  turn('assistant', 'Done.'),
  turn('user', 'Create todo.txt with the text: buy milk'),
  step('write', '{"path": "todo.txt", "content": "buy milk"}', 'Created todo.txt.'),
  turn('assistant', 'Done.'),
  turn('user', 'Run the command ls'),
  step('bash', '{"command": "ls"}', 'app.py\ntodo.txt'),
  turn('assistant', 'Done.'),
].join('');

const toolList = (lines) => `\n\nYou can call these tools:\n<tools>\n${lines}</tools>`;
const REPLY = '<|im_start|>assistant\n';

export const OLLAMA_TEMPLATE = [
  turn(
    'system',
    `{{ .System }}{{ if .Tools }}${toolList('{{ range .Tools }}{{ json .Function }}\n{{ end }}')}{{ end }}`,
  ),
  `{{ if .Tools }}${EXAMPLES}{{ end }}`,
  '{{ range .Messages }}',
  `{{ if eq .Role "user" }}${turn('user', '{{ .Content }}')}`,
  `{{ else if eq .Role "tool" }}${result('{{ .Content }}')}`,
  '{{ else if eq .Role "assistant" }}',
  turn(
    'assistant',
    '{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls }}' +
      `${call('{{ .Function.Name }}', '{{ .Function.Arguments }}')}{{ end }}{{ end }}`,
  ),
  `{{ end }}{{ end }}${REPLY}`,
].join('');

const jinjaMessages = (reply) => [
  '{% for message in messages %}',
  `{% if message.role == 'user' %}${turn('user', '{{ message.content }}')}`,
  `{% elif message.role == 'tool' %}${result('{{ message.content }}')}`,
  "{% elif message.role == 'assistant' %}",
  turn('assistant', reply),
  `{% endif %}{% endfor %}{% if add_generation_prompt %}{{ ${JSON.stringify(REPLY)} }}{% endif %}`,
];

export const JINJA_TEMPLATE = [
  turn(
    'system',
    "{% if messages[0].role == 'system' %}{{ messages[0].content }}{% endif %}" +
      // A line break right after a tag would be trimmed.
      `{% if tools %}{{ '' }}${toolList('{% for tool in tools %}{{ tool.function | tojson }}\n{% endfor %}')}{% endif %}`,
  ),
  `{% if tools %}${EXAMPLES}{% endif %}`,
  ...jinjaMessages(
    "{{ message.content or '' }}{% for call in message.tool_calls or [] %}" +
      `${call('{{ call.function.name }}', '{{ call.function.arguments | tojson }}')}{% endfor %}`,
  ),
].join('');

// The words of SmolLM2-1.7B-Instruct's model card, on which it was trained to call functions. Only its
// empty list for "no call" is replaced, since llama.cpp's grammar would force a call into it.

const TRAINED_INSTRUCTIONS = `You are an expert in composing functions. You are given a question and a set of possible functions. 
Based on the question, you will need to make one or more function/tool calls to achieve the purpose. 
If none of the functions can be used, point it out and refuse to answer. 
If the given question lacks the parameters required by the function, also point it out.

You have access to the following tools:
<tools>{{ tools | tojson }}</tools>

The output MUST strictly adhere to the following format, and NO other text MUST be included.
The example format is as follows. Please make sure the parameter type is correct. If no function call is needed, answer in plain text.
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>`;

/** For the evaluation. It has no worked examples, which would teach one harness's tools. */
export const SMOLLM2_TEMPLATE = [
  "{% set system = messages | selectattr('role', 'equalto', 'system') | list %}",
  turn(
    'system',
    "{% for message in system %}{{ message.content + '\\n\\n' }}{% endfor %}" +
      `{% if tools %}${TRAINED_INSTRUCTIONS}{% endif %}`,
  ),
  ...jinjaMessages(
    "{{ message.content or '' }}{% if message.tool_calls %}<tool_call>[{% for call in message.tool_calls %}" +
      '{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}' +
      '{% if not loop.last %}, {% endif %}{% endfor %}]</tool_call>{% endif %}',
  ),
].join('');
