// One chat template for small ChatML models, in Ollama's language and in llama.cpp's. SmolLM2's own
// shows no tools, and without worked examples its 135M calls none.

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

export const JINJA_TEMPLATE = [
  turn(
    'system',
    "{% if messages[0].role == 'system' %}{{ messages[0].content }}{% endif %}" +
      // A line break right after a tag would be trimmed.
      `{% if tools %}{{ '' }}${toolList('{% for tool in tools %}{{ tool.function | tojson }}\n{% endfor %}')}{% endif %}`,
  ),
  `{% if tools %}${EXAMPLES}{% endif %}`,
  '{% for message in messages %}',
  `{% if message.role == 'user' %}${turn('user', '{{ message.content }}')}`,
  `{% elif message.role == 'tool' %}${result('{{ message.content }}')}`,
  "{% elif message.role == 'assistant' %}",
  turn(
    'assistant',
    "{{ message.content or '' }}{% for call in message.tool_calls or [] %}" +
      `${call('{{ call.function.name }}', '{{ call.function.arguments | tojson }}')}{% endfor %}`,
  ),
  `{% endif %}{% endfor %}{% if add_generation_prompt %}{{ ${JSON.stringify(REPLY)} }}{% endif %}`,
].join('');
