// What a wrong name of a tool or of an argument stands for.

/** By our name, the names that other agents use for the same thing. */
type Aliases = Record<string, string>;

const TOOL_ALIASES: Aliases = {
  read: `read_file read_text_file file_read view view_file open_file cat
    ls list_dir list_directory list_files`,
  write: 'write_file file_write write_to_file create_file save_file',
  edit: `edit_file file_edit replace str_replace search_replace replace_in_file
    replace_string_in_file`,
  bash: `shell sh terminal exec execute run run_command run_bash run_shell run_shell_command
    run_terminal_cmd run_in_terminal execute_command execute_bash exec_command shell_command`,
  grep: 'rg ripgrep grep_search grep_files search_file_content search_text search_code',
  glob: 'find_files find_file glob_files glob_file_search find_by_name',
  task: 'agent subagent spawn_agent delegate',
};

const KEY_ALIASES: Aliases = {
  path: `file_path filename file target_file absolute_path relative_path
    dir directory dir_path folder target_directory`,
  content: 'contents text file_text file_content body data',
  old_string: 'old_str old_text old old_content search find',
  new_string: 'new_str new_text new new_content replace replacement',
  replace_all: 'all global',
  command: 'cmd script command_line shell_command',
  timeout: 'timeout_seconds timeout_sec',
  pattern: 'query regex regexp search search_pattern glob glob_pattern',
  glob: 'include include_pattern file_pattern glob_pattern',
  ignore_case: '-i case_insensitive',
  context: 'context_lines',
  files_only: 'files_with_matches',
  offset: 'start_line line_start from_line',
  agent: 'subagent_type subagent agent_type agent_name',
  background: 'run_in_background',
  limit: 'max_lines num_lines line_count',
};

const SHORTEST_WITH_TYPO = 4;

export function toolMeant(written: string, names: string[]): string | undefined {
  if (names.includes(written)) return written;
  // Chat templates leak a namespace before the name, or a control token after it.
  const bare = written.replace(/^\s*(functions?|tools?|default_api)[.:]|<\|[^]*|(\(\)|:\d+)$/g, '');
  return meant(bare.trim(), names, TOOL_ALIASES);
}

export function keyMeant(written: string, names: string[]): string | undefined {
  return meant(written, names, KEY_ALIASES);
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** The closest kind of likeness decides, and only if a single name has it. */
function meant(written: string, names: string[], aliases: Aliases): string | undefined {
  const wanted = plain(written);
  const aliasesOf = (name: string) => (Object.hasOwn(aliases, name) && aliases[name]) || name;
  const likenesses = [
    (name: string) => plain(name) === wanted,
    (name: string) => aliasesOf(name).split(/\s+/).map(plain).includes(wanted),
    (name: string) => isTypo(written, name),
  ];
  const found = likenesses.map((isLike) => names.filter(isLike)).find(({ length }) => length > 0);
  return found?.length === 1 ? found[0] : undefined;
}

/** One letter added, dropped, changed or swapped with the next. */
function isTypo(written: string, name: string): boolean {
  const [a, b] = [plain(written), plain(name)];
  // get_user is no typo of set_user, nor is sha1 of sha2.
  if (b.length < SHORTEST_WITH_TYPO || outline(written) !== outline(name)) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const restsMatch = (inA: number, inB: number) => a.slice(at + inA) === b.slice(at + inB);
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && restsMatch(2, 2);
  return swapped || restsMatch(1, 1) || restsMatch(1, 0) || restsMatch(0, 1);
}

/** The digits, and the first letter of each word. */
function outline(name: string): string {
  const marks = name.match(/\d|(?<![a-zA-Z])[a-zA-Z]|(?<=[a-z])[A-Z]/g) ?? [];
  return marks.join('').toLowerCase();
}
