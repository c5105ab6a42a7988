// Shell code that ends process trees. It is not JavaScript because it must also run once Coppice is
// dead, and a packaged app has no Node to run it with. It is an argument of Git Bash too, so it
// must stay under 8,000 characters and hold no two backslashes in a row.

/**
 * `end_trees MARK GROUPS`. A process belongs if its environment has the mark, if it is in one of
 * the groups or their sessions, or if its parent belongs. Each way finds some that the others miss:
 * a daemon has left its group and its parent, and `env -i` drops the mark. Parents are signalled
 * first, or a shell would see its child end and go on to its next command.
 */
const END_TREES = String.raw`
processes() {
  if [ -r /proc/self/stat ]; then
    grep -lsF -e "$1" /proc/[0-9]*/environ | sed 's|/proc/\([0-9]*\)/.*|marked \1|'
    cat /proc/[0-9]*/stat | sed 's/ (.*) / /'
  else
    ps -axEww -o pid= -o command= | MARK=$1 awk 'index($0, ENVIRON["MARK"]) { print "marked", $1 }'
    ps -ax -o pid= -o state= -o ppid= -o pgid=
  fi
}
members() {
  processes "$1" | awk -v groups="$2" -v known="$3" -v self=$$ '
    BEGIN {
      for (i = split(groups, list); i > 0; i--) group[list[i]] = 1
      for (i = split(known, list); i > 0; i--) member[list[i]] = 1
    }
    $1 == "marked" { member[$2] = 1; next }
    $2 !~ /^Z/ { parent[$1] = $3; if ($4 in group || $5 in group) member[$1] = 1 }
    END {
      for (pid in parent) {
        found = 0
        for (at = pid; at in parent && at != self && steps[pid]++ < 1000; at = parent[at])
          if (at in member) found = 1
        if (found && at != self) level[steps[pid]] = level[steps[pid]] pid " "
      }
      for (depth = 1; depth <= 1001; depth++) printf "%s", level[depth]
    }'
}
send() {
  for pid in $2; do
    [ -r "/proc/$pid/winpid" ] && taskkill //f //t //pid "$(cat "/proc/$pid/winpid")"
    kill -s "$1" "$pid"
  done
}
end_trees() {
  left=$(members "$1" "$2" '')
  send TERM "$left"
  for pause in 0.02 0.08 0.1 0.2; do
    alive=
    for pid in $left; do kill -s 0 "$pid" && alive=yes; done
    [ "$alive" ] && sleep $pause
  done
  for round in 1 2 3 4 5; do
    left=$(members "$1" "$2" "$left")
    [ "$left" ] || break
    send KILL "$left"
  done
  for group in $2; do kill -s KILL -- "-$group"; done
}
`;

/** Reads the mark and then the groups on stdin, where `ps` cannot take them for an environment. */
export const END_AT_END_OF_INPUT = `${END_TREES}
trap '' HUP INT TERM
read -r mark
while read -r line; do groups=$line; done
[ "$mark" ] && end_trees "$mark" "$groups"
`;
