// How each package manager installs what a folder's lockfile names, without writing to that file.
import { parseObject } from '../../core/json';

/** A folder of a checkout. */
export interface Folder {
  has(name: string): boolean;
  /** Empty if it is missing. */
  read(name: string): Promise<string>;
}

export interface Circumstances {
  platform: NodeJS.Platform;
  isInstalled(program: string): Promise<boolean>;
  /** Whether the folder that the packages go into is there already. */
  isUpdate: boolean;
  check: string | undefined;
}

export interface Recipe {
  /** The program that it needs, unless the project brings that. */
  program?: string;
  command: string;
  variables?: Record<string, string>;
}

export interface Toolchain {
  /** Any one marks a folder that is installed by itself. */
  locks: string[];
  /** Any one does too, where no folder above has a lock. */
  manifests: string[];
  /** A manifest that the lock must agree with, and that calls for nothing without one. */
  describedBy?: string;
  /** Where the packages go. Without it they go to a cache, which a build also fills. */
  into?: string;
  /** The outermost folder installs those beneath it. */
  isNested?: boolean;
  /** `undefined` if there is nothing to install. */
  recipe(folder: Folder, circumstances: Circumstances): Promise<Recipe | undefined> | Recipe;
}

const NODE_LOCKS = [
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['npm-shrinkwrap.json', 'npm'],
  ['package-lock.json', 'npm'],
] as const;
const REQUIREMENTS = [
  'requirements.txt',
  ...['dev', 'test'].flatMap((kind) => [
    `requirements-${kind}.txt`,
    `requirements_${kind}.txt`,
    `${kind}-requirements.txt`,
  ]),
];
const PYTHON_CHECKERS = ['pytest', 'coverage', 'mypy', 'pylint', 'flake8', 'ruff', 'black'];
const FOR_DEVELOPMENT = ['dev', 'test', 'tests', 'testing'];
// The version that Maven 3.8 would take fails on a project whose modules depend on each other.
const MAVEN_GOAL = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:go-offline';

/** Of several lockfiles, `packageManager` says which counts. */
export async function nodeManagerOf(folder: Folder) {
  const manifest = parseObject(await folder.read('package.json')) ?? {};
  const [, named, major] = /^(npm|pnpm|yarn|bun)@(\d+)/.exec(String(manifest.packageManager)) ?? [];
  const locked = NODE_LOCKS.filter(([lock]) => folder.has(lock)).map(([, name]) => name);
  const name = locked.find((each) => each === named) ?? locked[0] ?? named ?? 'npm';
  return { name, manifest, isLocked: locked.length > 0, major: name === named ? Number(major) : 0 };
}

const node: Toolchain = {
  locks: NODE_LOCKS.map(([lock]) => lock),
  manifests: ['package.json'],
  into: 'node_modules',
  async recipe(folder, circumstances) {
    if (!folder.has('package.json')) return undefined;
    const { name, manifest, isLocked, major } = await nodeManagerOf(folder);
    const lists = ['dependencies', 'devDependencies', 'optionalDependencies', 'workspaces'];
    const needsAny = lists.some((key) => Object.keys(manifest[key] ?? {}).length > 0);
    if (!isLocked && !needsAny) return undefined;
    const isBerry =
      name === 'yarn' && (major > 1 || /^__metadata:/m.test(await folder.read('yarn.lock')));
    const [locked, unlocked] = {
      // `npm ci` would empty node_modules under whatever runs from it.
      npm: [circumstances.isUpdate ? 'install --no-save' : 'ci', 'install --no-package-lock'],
      pnpm: ['install --frozen-lockfile', 'install --no-lockfile'],
      yarn: isBerry
        ? ['install --immutable']
        : ['install --frozen-lockfile', 'install --no-lockfile'],
      bun: ['install --frozen-lockfile', 'install --no-save'],
    }[name] as [string, string?];
    const words = isLocked ? locked : unlocked;
    if (!words) return undefined;

    // An installed Yarn is 1.x, which hands over only to a release that the project holds.
    const isUnfit = isBerry
      ? !/^yarnPath:/m.test(await folder.read('.yarnrc.yml'))
      : !(await circumstances.isInstalled(name));
    const mayUseCorepack = major > 0 && (name === 'pnpm' || name === 'yarn');
    const hasCorepack = mayUseCorepack && (await circumstances.isInstalled('corepack'));
    const runner =
      hasCorepack && (isUnfit || !(await circumstances.isInstalled(name)))
        ? ['corepack', name]
        : [name];
    return {
      program: runner[0],
      command: [...runner, words].join(' '),
      variables: { COREPACK_ENABLE_AUTO_PIN: '0' },
    };
  },
};

const python: Toolchain = {
  locks: ['uv.lock', 'poetry.lock', 'requirements.txt'],
  manifests: ['pyproject.toml', 'setup.py', ...REQUIREMENTS],
  into: '.venv',
  async recipe(folder, { platform, isUpdate, check = '' }) {
    const project = await folder.read('pyproject.toml');
    const extras = keysOf(project, 'project.optional-dependencies');
    if (folder.has('uv.lock')) {
      const flags = [
        ...(project.includes('[tool.uv.workspace]') ? ['--all-packages'] : []),
        ...extras.map((name) => `--extra ${name}`),
        ...(isUpdate ? ['--inexact'] : []),
      ];
      const command = ['uv sync --frozen', ...flags].join(' ');
      return { program: 'uv', command, variables: { UV_PROJECT_ENVIRONMENT: '.venv' } };
    }
    if (folder.has('poetry.lock')) {
      const flags = extras.map((name) => ` --extras ${name}`).join('');
      const variables = {
        POETRY_VIRTUALENVS_CREATE: 'true',
        POETRY_VIRTUALENVS_IN_PROJECT: 'true',
      };
      return { program: 'poetry', command: `poetry install${flags}`, variables };
    }

    const lists = REQUIREMENTS.filter((name) => folder.has(name));
    const required = (await Promise.all(lists.map((name) => folder.read(name)))).join('\n');
    const wanted = lists.map((name) => `-r ${name}`);
    // Once one requirement has a hash, pip refuses any that has none.
    const mayAdd = !required.includes('--hash=');
    const isPackage = /^\[(project|tool\.poetry)\]/m.test(project) || folder.has('setup.py');
    const isBuilt = project.includes('[build-system]') || folder.has('setup.py');
    // Beside requirements, a pyproject.toml often holds only a name and the settings of tools.
    if (mayAdd && isPackage && (isBuilt || wanted.length === 0))
      wanted.push(extras.length > 0 ? `-e '.[${extras.join(',')}]'` : '-e .');
    if (wanted.length === 0) return undefined;
    // Requirements seldom name these, and one from elsewhere would not see the packages.
    const named = new Set(required.toLowerCase().match(/^[\w-]+/gm));
    const used = PYTHON_CHECKERS.filter((name) => check.split(/[\s/;&|()]+/).includes(name));
    if (mayAdd) wanted.push(...used.filter((name) => !named.has(name)));
    const groups = keysOf(mayAdd ? project : '', 'dependency-groups').map(
      (name) => `--group ${name}`,
    );
    const [program, scripts] = platform === 'win32' ? ['python', 'Scripts'] : ['python3', 'bin'];
    const pip = `.venv/${scripts}/python -m pip install`;
    const steps = [
      `${program} -m venv .venv`,
      ...(groups.length > 0 ? [`${pip} 'pip>=25.1'`] : []),
      [pip, ...wanted, ...groups].join(' '),
    ];
    return { program, command: steps.join(' && ') };
  },
};

const ruby: Toolchain = {
  locks: ['Gemfile.lock'],
  manifests: [],
  describedBy: 'Gemfile',
  into: '.bundle',
  recipe(folder) {
    // The machine's own gems are read-only in the sandbox.
    const place = folder.has('.bundle/config') ? '' : 'bundle config set --local path .bundle && ';
    const variables = { BUNDLE_FROZEN: 'true' };
    return { program: 'bundle', command: `${place}bundle install`, variables };
  },
};

export const TOOLCHAINS: Toolchain[] = [
  node,
  python,
  ruby,
  {
    locks: ['Cargo.lock'],
    manifests: [],
    describedBy: 'Cargo.toml',
    recipe: () => ({ program: 'cargo', command: 'cargo fetch --locked' }),
  },
  {
    locks: ['go.sum'],
    manifests: [],
    describedBy: 'go.mod',
    // `go mod download` would add to a go.sum that is not complete.
    recipe: () => ({ program: 'go', command: 'go list -deps -test ./... >/dev/null' }),
  },
  {
    locks: ['pom.xml'],
    manifests: [],
    isNested: true,
    recipe: (folder) =>
      folder.has('mvnw')
        ? { command: `./mvnw -B -q ${MAVEN_GOAL}` }
        : { program: 'mvn', command: `mvn -B -q ${MAVEN_GOAL}` },
  },
];

/** Files that only change how another is installed. */
export const COMPANIONS = ['.yarnrc.yml', 'mvnw', '.bundle/config'];

/** The keys of a TOML table that are meant for development. */
function keysOf(text: string, table: string): string[] {
  const body = text.split(/^\[/m).find((section) => section.startsWith(`${table}]`)) ?? '';
  return FOR_DEVELOPMENT.filter((name) => new RegExp(`^"?${name}"?\\s*=`, 'm').test(body));
}
