import { Validator } from '@cfworker/json-schema';
import { expect, test } from 'vitest';
import { settingsJsonSchemaText } from '../../../main/platform/config/json-schema';
import { createWorld, startEngine } from '../../support/agent';

const settingsJsonSchema = () => JSON.parse(settingsJsonSchemaText());

test('config.schema.json is the schema of today. "vitest -u" writes it', async () => {
  await expect(settingsJsonSchemaText()).toMatchFileSnapshot('../../../config.schema.json');
});

test('every setting is described, itself or through its parts', () => {
  const undescribed = (schema, name) => {
    if (schema.description) return [];
    const parts = Object.entries(schema.properties ?? {});
    return parts.length > 0
      ? parts.flatMap(([key, part]) => undescribed(part, `${name}.${key}`))
      : name;
  };
  expect(undescribed(settingsJsonSchema(), '')).toEqual([]);
});

test('the schema takes what Coppice takes, and not what it ignores', async () => {
  const { settings } = await createWorld({ git: false });
  const isValid = (value) => new Validator(settingsJsonSchema(), '7').validate(value).valid;
  expect(isValid({ ...settings, permissions: { mode: 'plan', deny: ['read(.env)'] } })).toBe(true);
  const wrong = [{ maxTurns: -1 }, { modle: 'a/b' }, { permissions: { mode: 'yolo!' } }];
  expect(wrong.map(isValid)).toEqual([false, false, false]);
});

test('a setting is saved in its layer, and one that is wrong or masked is refused', async () => {
  const world = await createWorld();
  world.environment.TEST_KEY = 'sk-dummy-0123456789abcdef';
  const own = `{\n  // Mine\n  "providers": { "a": { "apiKeyEnv": "TEST_KEY" } },\n  "worktree": { "setup": "KEY=${world.environment.TEST_KEY} make" }\n}\n`;
  world.write('../.coppice/config.json', own);
  const client = (await startEngine(world)).connect();
  const save = (key, value, folder) =>
    client.call('settings/save', { key: key.split('.'), value, folder });

  await save('maxTurns', 50);
  expect(await save('maxTurns', 5, world.project)).toMatchObject({
    own: { maxTurns: 5 },
    inherited: { maxTurns: 50, thinking: 'medium' },
  });
  await expect(save('permissions.deny', ['read(a)', 'bash('])).rejects.toThrow('"bash(":');
  await expect(save('maxTurns', 'many')).rejects.toThrow('maxTurns: ');
  await expect(save('worktree.setup', 'KEY=masked make all')).rejects.toThrow('holds a key');
  await save('maxTurns', undefined);
  expect(world.read('../.coppice/config.json')).toBe(own);
});
