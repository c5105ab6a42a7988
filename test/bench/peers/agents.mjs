// How each agent is pointed at the scripted model, and told to read a file.
import { join } from 'node:path';
import { REPOSITORY } from '../../support/world.ts';

export const PEERS = ['@earendil-works/pi-coding-agent@1.10.0', '@openai/codex@0.177.3'];

const PROMPT = 'Read the files';
/** So that nobody compacts. */
const WINDOW = 1_000_000;
const read = (path) => ({ name: 'read', args: { path } });
const CODEX_FEATURES =
  'apps plugins remote_plugin api_key_model_discovery daemon_updates daemon_auto_start';

/** `prepare` returns the arguments for Node. `peers` is the folder that they are installed in. */
export const AGENTS = {
  floor: { read, prepare: (world) => [join(import.meta.dirname, 'floor.mjs'), world.model.url] },

  coppice: {
    read,
    prepare(world) {
      const modelOverrides = { 'test/scripted': { contextWindow: WINDOW } };
      world.configure({ sandbox: undefined, memory: undefined, modelOverrides });
      return [join(REPOSITORY, 'bin/coppice.js'), '-p', PROMPT, '--max-turns', '0'];
    },
  },

  pi: {
    read,
    environment: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' },
    prepare(world, peers) {
      const models = [{ id: 'scripted', contextWindow: WINDOW, maxTokens: 8192 }];
      const baseUrl = `${world.model.url}/v1`;
      const rig = { baseUrl, api: 'openai-completions', apiKey: 'dummy-key', models };
      world.write('../.pi/agent/models.json', JSON.stringify({ providers: { rig } }));
      const settings = { defaultProvider: 'rig', defaultModel: 'scripted' };
      world.write('../.pi/agent/settings.json', JSON.stringify(settings));
      return [join(peers, 'node_modules/.bin/pi'), '-p', PROMPT];
    },
  },

  codex: {
    read: (path) => ({ name: 'exec_command', args: { cmd: `cat ${path}`, login: false } }),
    prepare(world, peers) {
      const lines = [
        'model = "gpt-5.5"',
        'model_provider = "rig"',
        'sandbox_mode = "workspace-write"',
        'check_for_update_on_startup = false',
        '[model_providers.rig]',
        'name = "rig"',
        `base_url = "${world.model.url}/v1"`,
        'wire_api = "responses"',
        'env_key = "TEST_KEY"',
        '[analytics]\nenabled = false',
        '[feedback]\nenabled = false',
        '[features]',
        ...CODEX_FEATURES.split(' ').map((name) => `${name} = false`),
      ];
      world.write('../.codex/config.toml', lines.join('\n'));
      return [join(peers, 'node_modules/.bin/codex'), 'exec', PROMPT];
    },
  },
};
