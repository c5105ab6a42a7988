// How each harness is installed, pointed at the proxy and followed. All keep their default behaviour.
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { npm, root, say } from '../../build/setup.js';
import { CACHE } from './toolchains.js';

const KEY = 'dummy-key';
const COPPICE_FILES = ['bin', 'out', 'resources', 'node_modules', 'package.json'];
const OPENCODE = `@opencode/cli-linux-${process.arch}`;
const OPENCODE_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];

/** Anthropic's SDK adds the version to the address itself. */
const forSdk = (origin, api) => (api === 'anthropic' ? origin : `${origin}/v1`);
const peerFolder = (name) => join(CACHE, 'peers', `${name}-${HARNESSES[name].version}`);

/**
 * `launch` gives the command, the files of the home folder, the variables and what the jail shows,
 * and either the whole `input`, or that the harness `readsInput` as it goes.
 * `follow` reads one event: whether it ends a `call`, that `failed`, or wants an `answer`.
 */
export const HARNESSES = {
  coppice: {
    launch: ({ origin, upstream: { api, model, service }, limits, prompt }) => ({
      command: [
        ...['node', '/harness/bin/coppice.js', '-p', prompt],
        ...['--output', 'jsonl', '--control', 'stdio', '--max-turns', '0'],
      ],
      shown: Object.fromEntries(
        COPPICE_FILES.map((name) => [`/harness/${name}`, join(root, name)]),
      ),
      variables: { EVAL_KEY: KEY, COPPICE_KEYCHAIN: 'off' },
      home: {
        '.coppice/config.json': JSON.stringify({
          model: `eval/${model}`,
          providers: {
            eval: { api, service, baseUrl: forSdk(origin, api), apiKeyEnv: 'EVAL_KEY' },
          },
          modelOverrides: {
            [`eval/${model}`]: {
              contextWindow: limits.window,
              maxOutputTokens: limits.replyTokens,
            },
          },
        }),
      },
      readsInput: true,
    }),
    follow({ type, id, isError }) {
      if (type === 'tool_result') return { call: true, failed: isError };
      if (type === 'approval_request')
        return { answer: { type: 'approval', id, decision: 'allow' } };
      if (type === 'question_request')
        return { answer: { type: 'answer', id, text: 'Decide for yourself.' } };
    },
  },

  pi: {
    package: '@earendil-works/pi-coding-agent',
    version: '1.10.0',
    launch({ origin, upstream: { api, model }, limits, prompt }) {
      const names = { 'openai-chat': 'openai-completions', anthropic: 'anthropic-messages' };
      const models = [{ id: model, contextWindow: limits.window, maxTokens: limits.replyTokens }];
      const provider = {
        baseUrl: forSdk(origin, api),
        api: names[api] ?? api,
        apiKey: KEY,
        models,
      };
      // Its defaults assume a large window: with a small one it would compact after every reply.
      const compaction = {
        reserveTokens: Math.min(16_384, Math.floor(limits.window / 4)),
        keepRecentTokens: Math.min(20_000, Math.floor(limits.window / 4)),
      };
      const settings = { defaultProvider: 'eval', defaultModel: model, compaction };
      return {
        command: ['node', '/harness/node_modules/.bin/pi', '--mode', 'json', '-p', prompt],
        shown: { '/harness': peerFolder('pi') },
        variables: { PI_OFFLINE: '1', PI_SKIP_VERSION_CHECK: '1', PI_TELEMETRY: '0' },
        home: {
          '.pi/agent/models.json': JSON.stringify({ providers: { eval: provider } }),
          '.pi/agent/settings.json': JSON.stringify(settings),
        },
      };
    },
    follow: ({ type, isError }) => ({ call: type === 'tool_execution_end', failed: isError }),
  },

  opencode: {
    package: OPENCODE,
    version: '2.2.5',
    launch({ origin, upstream: { api, model }, limits, prompt }) {
      const sdks = { 'openai-chat': 'openai-compatible', 'openai-responses': 'openai' };
      const provider = {
        npm: `@ai-sdk/${sdks[api] ?? api}`,
        options: { baseURL: `${origin}/v1`, apiKey: KEY },
        models: { [model]: { limit: { context: limits.window, output: limits.replyTokens } } },
      };
      return {
        // Without a title, it would spend a request on one.
        command: [
          ...[`/harness/node_modules/${OPENCODE}/bin/opencode`, 'run', '--standalone', '--auto'],
          ...['--format', 'json', '--title', 'Task'],
        ],
        // It would put an argument in quotes.
        input: prompt,
        shown: { '/harness': peerFolder('opencode') },
        variables: {
          ...Object.fromEntries(OPENCODE_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
          npm_config_offline: 'true',
          OPENCODE_CONFIG_CONTENT: JSON.stringify({
            model: `eval/${model}`,
            share: 'disabled',
            enabled_providers: ['eval'],
            provider: { eval: provider },
          }),
        },
      };
    },
    follow: ({ type, part }) => ({
      call: type === 'tool_use',
      failed: part?.state?.status === 'error' || part?.state?.metadata?.metadata?.exit > 0,
    }),
  },
};

/** Without install scripts, so that none of a peer's code runs outside a jail. */
export function ensurePeer(name) {
  const folder = peerFolder(name);
  if (existsSync(folder)) return;
  const wanted = `${HARNESSES[name].package}@${HARNESSES[name].version}`;
  say(`Installing ${wanted}…`);
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!npm(['install', ...flags, `--prefix=${folder}.part`, wanted]))
    throw new Error(`${wanted} could not be installed. npm says why above.`);
  renameSync(`${folder}.part`, folder);
}
