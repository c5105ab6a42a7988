export const PULL_REQUEST = 'https://forge.invalid/shop/pull/7';

/**
 * A bare remote, and a `gh` that keeps its arguments in ~/created and ~/viewed and reads CI from
 * ~/checks. Pull requests go to acme/shop, which once was former/shop.
 */
export function addForge(world, program) {
  world.git('clone', '--quiet', '--bare', '.', '../remote.git');
  world.git('remote', 'add', 'origin', world.path('../remote.git'));
  world.write('../checks', '[{"name":"unit","status":"IN_PROGRESS","conclusion":""}]');
  program(
    '../bin/gh',
    `if test "$1" = repo; then
      owner=$(echo "$3" | sed -n 's,^forge.invalid/\\(.*\\)/shop$,\\1,p' | sed s/former/acme/)
      echo '{"url":"https://forge.invalid/acme/shop","owner":{"login":"'"\${owner:-acme}"'"}}'
      exit
    fi
    test "$2" = view && echo "$3" >> ~/viewed
    test "$2" = create && { printf '%s|' "$@" >> ~/created; echo ${PULL_REQUEST}; exit; }
    test -f ~/created || { echo no pull requests found >&2; exit 1; }
    echo '{"url":"${PULL_REQUEST}","state":"OPEN","statusCheckRollup":'"$(cat ~/checks)}"`,
  );
}
