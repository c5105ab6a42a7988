import type { Environment } from '../config/home';

const each = (names: string, value: string | undefined) =>
  Object.fromEntries(names.split(' ').map((name) => [name, value]));

/**
 * Nobody is there to page, edit or type a password. Having no terminal stops most prompts; these
 * stop the ones that would open a window or find the user's own terminal.
 */
export const UNATTENDED: Environment = {
  TERM: 'dumb',
  ...each('PAGER GIT_PAGER GH_PAGER MANPAGER SYSTEMD_PAGER PSQL_PAGER AWS_PAGER', 'cat'),
  // Git goes on with the message or the plan that it proposed.
  ...each('GIT_EDITOR GIT_SEQUENCE_EDITOR', 'true'),
  ...each('EDITOR VISUAL SUDO_EDITOR GH_EDITOR HGEDITOR SVN_EDITOR KUBE_EDITOR', 'false'),
  ...each('SSH_ASKPASS SUDO_ASKPASS GPG_TTY SSH_TTY', undefined),
  // Empty, not unset, so that git does not fall back on `core.askPass`.
  GIT_ASKPASS: '',
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  SSH_ASKPASS_REQUIRE: 'never',
  PINENTRY_USER_DATA: 'USE_CURSES=1',
  GH_PROMPT_DISABLED: '1',
  DEBIAN_FRONTEND: 'noninteractive',
  PIP_NO_INPUT: '1',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
};
