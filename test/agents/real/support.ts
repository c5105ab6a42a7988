// Other vendors' agents, installed as a user would have them and pointed at the scripted model.
import { symlinkSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { calls } from '../../support/world.ts';

export const INSTALLED = process.env.COPPICE_TEST_AGENTS;

/** How each one's model changes a file, and runs a command that writes. */
export const TOOLS = {
  claude: {
    edit: (path, from, to) => [
      calls('Read', { file_path: path }),
      calls('Edit', { file_path: path, old_string: from, new_string: to }),
    ],
    run: (command) => calls('Bash', { command }),
  },
  codex: {
    edit: (path, from, to) => [
      calls(
        'apply_patch',
        `*** Begin Patch\n*** Update File: ${path}\n@@\n-${from}\n+${to}\n*** End Patch`,
      ),
    ],
    run: (cmd) =>
      calls('exec_command', {
        cmd,
        login: false,
        sandbox_permissions: 'require_escalated',
        justification: 'It writes',
      }),
  },
  opencode: {
    edit: (filePath, oldString, newString) => [
      calls('read', { filePath }),
      calls('edit', { filePath, oldString, newString }),
    ],
    run: (command) => calls('bash', { command, description: 'Runs it' }),
  },
};

const OPENCODE_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];

export function installAgents(world) {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo'))
    throw new Error(
      'These agents call their makers. Use "npm run test:agents", which has no network.',
    );
  const { url } = world.model;
  const models = { scripted: { limit: { context: 200_000, output: 8000 } } };
  const rig = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
    models,
  };
  symlinkSync(join(INSTALLED, 'home', 'adapters'), join(world.home, 'adapters'));
  Object.assign(world.environment, {
    PATH: [join(INSTALLED, 'bin'), dirname(process.execPath), '/usr/bin', '/bin'].join(delimiter),
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: 'dummy-of-anthropic',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    OPENAI_API_KEY: 'dummy-of-openai',
    ...Object.fromEntries(OPENCODE_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
    npm_config_offline: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: 'rig/scripted',
      share: 'disabled',
      enabled_providers: ['rig'],
      provider: { rig },
    }),
  });
  world.write(
    '../.codex/config.toml',
    `model = "gpt-5.5"
model_provider = "rig"
check_for_update_on_startup = false
model_providers.rig = { name = "rig", base_url = "${url}/v1", wire_api = "responses", env_key = "OPENAI_API_KEY" }
analytics.enabled = false
features = { apps = false, plugins = false, remote_plugin = false, api_key_model_discovery = false, daemon_auto_start = false }
`,
  );
}

/** Each agent also asks for a title, in a request with few tools or none. */
export function scriptOf(steps) {
  return (request) => (request.toolNames.length > 3 ? steps.shift() : { text: 'A title' });
}
