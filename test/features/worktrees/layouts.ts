// Repositories as people have them. Each turns a world's plain project into one, and says what
// is special in it: `paths` to edit, the `submodules` that are to be committed in, and what a
// file's content is once it has been `stored` and checked out.
import { execFileSync, spawnSync } from 'node:child_process';

export function sh(world, command, cwd = world.project) {
  const options = { cwd, env: world.environment, encoding: 'utf8', stdio: 'pipe' };
  return execFileSync('bash', ['-ec', command], options).trim();
}

export const isInstalled = (program) => spawnSync(program, ['--version']).status === 0;

const SAVE = 'git add -A; git commit -qm Layout';
const LIBRARY = (name) =>
  `git config --global protocol.file.allow always; git init -q -b main ../${name}
   (cd ../${name}; echo ${name} > code.txt; ${SAVE})`;

export const LAYOUTS = {
  plain: { make: ':' },
  'a project that is itself a submodule': {
    make: `cd ..; git init -q .; git submodule -q add ./shop shop; git submodule -q absorbgitdirs`,
  },
  'a separate git folder': { make: 'git init -q --separate-git-dir ../store' },
  sparse: {
    make: `mkdir far; echo far > far/old.txt; ${SAVE}; git sparse-checkout set src`,
    paths: ['far/new.txt', 'away/new.txt'],
    isCheckedOut: (path) => !/^(?!src\/).*\//.test(path),
  },
  LFS: {
    needs: 'git-lfs',
    make: `git lfs install; git lfs track '*.bin'; echo large > old.bin; ${SAVE}`,
    paths: ['old.bin', 'src/new.bin'],
    isStoredAs: /^version https:\/\/git-lfs/,
  },
  'git-crypt': {
    needs: 'git-crypt',
    make: `git-crypt init; echo '*.key filter=git-crypt diff=git-crypt' > .gitattributes
           echo plover > old.key; echo plugh > other.key; ${SAVE}`,
    paths: ['old.key', 'src/new.key'],
    isStoredAs: /^\0GITCRYPT/,
  },
  'a stripping clean filter': {
    make: `git config filter.strip.clean "sed '/^output/d'"; echo '*.nb filter=strip' > .gitattributes
           echo cell > old.nb; ${SAVE}`,
    paths: ['old.nb', 'src/new.nb'],
    stored: (path, content) =>
      path.endsWith('.nb') ? content.replace(/^output.*\n/m, '') : content,
  },
  'nested submodules': {
    make: `${LIBRARY('inner')}; ${LIBRARY('outer')}
           (cd ../outer; git submodule -q add ../inner inner; ${SAVE})
           git submodule -q add ../outer lib; git submodule -q update --init --recursive; ${SAVE}`,
    paths: ['lib/inner/code.txt', 'lib/new.txt'],
    submodules: ['lib/inner', 'lib'],
  },
};
