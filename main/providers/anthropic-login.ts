import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Variables } from '../platform/config/keys';
import type { Endpoint } from './adapter';

/** Whether Anthropic's SDK has a login of its own to use. Answered without loading the SDK. */
export async function hasAnthropicLogin({ api, official, variables }: Endpoint): Promise<boolean> {
  if (api !== 'anthropic' || !official) return false;
  const named = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_PROFILE', 'ANTHROPIC_FEDERATION_RULE_ID'];
  if (named.some((name) => variables.isFromEnvironment(name))) return true;
  const folder = anthropicConfigFolder(variables);
  if (!folder) return false;
  const profiles = await readdir(join(folder, 'configs')).catch(() => []);
  return profiles.some((name) => name.endsWith('.json'));
}

function anthropicConfigFolder(variables: Variables): string | undefined {
  const under = (name: string, ...parts: string[]) => {
    const base = variables.get(name);
    return base && join(base, ...parts);
  };
  const usual =
    process.platform === 'win32'
      ? under('APPDATA', 'Anthropic')
      : (under('XDG_CONFIG_HOME', 'anthropic') ?? under('HOME', '.config', 'anthropic'));
  return variables.get('ANTHROPIC_CONFIG_DIR') ?? usual;
}
