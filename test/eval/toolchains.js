// For each language: where its toolchain is, what every repository has, and how a hidden test runs.
// No test goes through a file that the agent could have configured, such as a build script.
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../../build/setup.js';

export const CACHE = join(root, '.cache', 'eval');

function ask(program, args, options) {
  try {
    return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe', ...options }).trim();
  } catch (error) {
    const advice = 'Install it, or pick other tasks with --task';
    throw new Error(`${program} does not run. ${advice}. ${error.message}`, { cause: error });
  }
}

/** `mark` is printed by a test's last line, so that leaving early with status 0 is no success. */
export const LANGUAGES = {
  javascript: {
    // Every jail has Node.
    find: () => ({}),
    scaffold: (name) => ({
      'package.json': `${JSON.stringify({ name, type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
    }),
    hidden: (test, mark) => ({
      'check.mjs': `import assert from 'node:assert/strict';\n${test}\nconsole.log('${mark}');\n`,
    }),
    grade: 'node /hidden/check.mjs',
  },

  python: {
    find() {
      const prefix = ask('python3', ['-c', 'import sys; print(sys.base_prefix)']);
      return { folders: [join(prefix, 'bin'), join(prefix, 'lib')], path: [join(prefix, 'bin')] };
    },
    scaffold: () => ({ '.gitignore': '__pycache__/\n' }),
    hidden: (test, mark) => ({
      'check.py': [
        'import sys, unittest',
        "sys.path.append('/workspace')",
        't = unittest.TestCase()',
        test,
        `print('${mark}')\n`,
      ].join('\n'),
    }),
    grade: 'python3 -I -X pycache_prefix=/tmp/compiled /hidden/check.py',
  },

  go: {
    find() {
      const folder = ask('go', ['env', 'GOROOT']);
      const variables = { GOTOOLCHAIN: 'local', CGO_ENABLED: '0' };
      const seeds = { '.cache/go-build': compiledLibrary(folder, variables) };
      return { folders: [folder], path: [join(folder, 'bin')], variables, seeds };
    },
    scaffold: (name) => ({ 'go.mod': `module example.com/${name}\n\ngo 1.21\n` }),
    hidden: (test, mark, name) => ({
      'go.mod': `module hidden\ngo 1.21\nrequire example.com/${name} v0.0.0\nreplace example.com/${name} => /workspace\n`,
      'check.go': `package main\n${test}\n`,
      'main.go': `package main
import ("fmt"; "reflect")
func equal(got, want any) {
	if !reflect.DeepEqual(got, want) { panic(fmt.Sprintf("got %#v, want %#v", got, want)) }
}
func main() { check(); fmt.Println("${mark}") }
`,
    }),
    grade: 'cp -r /hidden /tmp/hidden && cd /tmp/hidden && go run -mod=mod .',
  },

  rust: {
    find() {
      const folder = ask('rustc', ['--print', 'sysroot']);
      return { folders: [join(folder, 'bin'), join(folder, 'lib')], path: [join(folder, 'bin')] };
    },
    scaffold: (name) => ({
      'Cargo.toml': `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`,
      '.gitignore': 'target/\n',
    }),
    hidden: (test, mark) => ({
      'check.rs': `use subject::*;\nfn main() {\n${test}\nprintln!("${mark}");\n}\n`,
    }),
    grade: [
      'cd /tmp',
      'rustc --edition 2021 --crate-type lib --crate-name subject /workspace/src/lib.rs',
      'rustc --edition 2021 --extern subject=libsubject.rlib /hidden/check.rs',
      './check',
    ].join(' && '),
  },
};

const found = new Map();

/** `folders` to show in a jail, its `path` and `variables`, and `seeds` to copy into its home. */
export function toolchainOf(language) {
  if (!found.has(language)) found.set(language, LANGUAGES[language].find());
  return found.get(language);
}

/** With an empty cache, each attempt would spend half a minute on Go's own packages. */
function compiledLibrary(folder, variables) {
  const go = join(folder, 'bin', 'go');
  const cache = join(CACHE, ask(go, ['env', 'GOVERSION']).split(' ')[0]);
  if (existsSync(cache)) return cache;
  const env = { ...variables, GOCACHE: `${cache}.part`, GOPATH: join(dirname(cache), 'unused') };
  rmSync(env.GOCACHE, { recursive: true, force: true });
  ask(go, ['build', 'testing', 'testing/internal/testdeps'], { env });
  renameSync(env.GOCACHE, cache);
  return cache;
}
