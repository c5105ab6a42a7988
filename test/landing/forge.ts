export const PULL_REQUEST = 'https://forge.invalid/shop/pull/7';

/** A bare remote, and a `gh` that keeps its arguments in ~/created and reads CI from ~/checks. */
export function addForge(world, program) {
  world.git('clone', '--quiet', '--bare', '.', '../remote.git');
  world.git('remote', 'add', 'origin', world.path('../remote.git'));
  world.write('../checks', '[{"name":"unit","status":"IN_PROGRESS","conclusion":""}]');
  program(
    '../bin/gh',
    `test "$2" = create && { printf '%s|' "$@" >> ~/created; echo ${PULL_REQUEST}; exit; }
    test -f ~/created || { echo no pull requests found >&2; exit 1; }
    echo '{"url":"${PULL_REQUEST}","state":"OPEN","statusCheckRollup":'"$(cat ~/checks)}"`,
  );
}
