import { PRESET_NAMES, type PermissionSettings, type PresetName } from '../config/schema';
import { GUARD_RULES } from './guard';
import type { Match } from './policy';
import { rulesOf, type Rule } from './rules';

const SCRIPTS = ['test', 'run test', 'run test:*', 'run typecheck', 'run lint', 'run check'];
const TEST_COMMANDS = [
  ...['npm', 'pnpm', 'yarn', 'bun'].flatMap((tool) => SCRIPTS.map((script) => `${tool} ${script}`)),
  ...['vitest', 'jest', 'mocha', 'tsc --noEmit'].flatMap((tool) => [tool, `npx ${tool}`]),
  ...['', 'python -m ', 'python3 -m ', 'uv run '].flatMap((by) => [`${by}pytest`, `${by}mypy`]),
  ...['python -m unittest', 'python3 -m unittest', 'node --test', 'deno test', 'deno check'],
  ...['cargo test', 'cargo check', 'cargo clippy', 'go test', 'go vet', 'dotnet test'],
  ...['rspec', 'bundle exec rspec', 'mix test', 'swift test', 'ctest'],
];
// These take further goals as arguments, as in `make test deploy`.
const EXACT_TEST_COMMANDS = [
  'make test',
  'make check',
  'mvn test',
  'gradle test',
  './gradlew test',
];

export const READ_ONLY_RULE: Match = {
  list: 'allow',
  text: '"commands that only look"',
  source: 'read-only-shell preset',
};

export function activePresets(settings: PermissionSettings | undefined): PresetName[] {
  const { presets = [], disabledPresets = [] } = settings ?? {};
  return PRESET_NAMES.filter(
    (name) => (name === 'guard' || presets.includes(name)) && !disabledPresets.includes(name),
  );
}

/** The rules of the presets that are plain patterns. */
export function presetRules(presets: PresetName[]): Rule[] {
  if (!presets.includes('tests')) return [];
  const patterns = [...TEST_COMMANDS.map((command) => `${command} *`), ...EXACT_TEST_COMMANDS];
  return rulesOf({ allow: patterns.map((pattern) => `bash(${pattern})`) }, 'tests preset');
}

/** A preset's rules, for a list that people read. */
export function describePreset(name: PresetName): Match[] {
  if (name === 'guard') return GUARD_RULES;
  if (name === 'read-only-shell') return [READ_ONLY_RULE];
  return [{ list: 'allow', text: '"test runners and type checkers"', source: 'tests preset' }];
}
