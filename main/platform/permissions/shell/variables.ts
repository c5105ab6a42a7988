const NAMES = `ENV BASH.* SHELL SHELLOPTS IFS PS[0-4] PROMPT_COMMAND GLOBIGNORE EXECIGNORE HOME
  OLDPWD PWD ZDOTDIR XDG_.* LD_.* DYLD_.* GIT_.* SSH_.* LESS.* VISUAL BROWSER CC CXX CPP LD AR AS RM
  MAKE.* GNUMAKEFLAGS MFLAGS .*FLAGS NODE_OPTIONS NODE_EXTRA_CA_CERTS NPM_CONFIG_.* YARN_.* PNPM_.*
  COREPACK_.* PYTHON(HOME|STARTUP|INSPECT|USERBASE|WARNINGS|BREAKPOINT) PYTEST_.* PIP_.* UV_.*
  PERL.* RUBY.* GEM_.* BUNDLE_.* GO(ROOT|ENV|TOOLCHAIN) CARGO_(HOME|BUILD_.*|TARGET_.*) RUSTC.*
  RUSTDOC RUSTUP_.* DOCKER_HOST KUBECONFIG OPENSSL_.* .*PATH .*PATHEXT .*PAGER .*EDITOR .*ASKPASS
  .*PROXY .*_OPTS .*_OPTIONS .*_COMMAND .*_CONFIG .*_HOME`;
const STEERING = new RegExp(`^(?:${NAMES.split(/\s+/).join('|')})$`);
const HARMLESS = /^(?:GIT_(?:AUTHOR|COMMITTER)_\w+|GIT_TERMINAL_PROMPT|GIT_OPTIONAL_LOCKS)$/;
const NO_PROGRAM = /^(?:(?:GIT_)?PAGER=(?:cat)?|GIT_EDITOR=true)$/;

/** Whether setting the variable can make an allowed command run other code. */
export function changesWhatRuns(name: string, value?: string): boolean {
  if (HARMLESS.test(name) || (value !== undefined && NO_PROGRAM.test(`${name}=${value}`))) {
    return false;
  }
  // Of the lower-case names, which scripts use for themselves, programs read only these.
  return STEERING.test(/^npm_config_|_proxy$/i.test(name) ? name.toUpperCase() : name);
}
