// The agents that need no entry in the settings.

export interface KnownAgent {
  title: string;
  /** The user's own install. */
  program: string;
  /** They make the program speak the protocol, where it needs no adapter. */
  args?: string[];
  /** `variable` tells the adapter where the user's install is. */
  adapter?: { package: string; version: string; program: string; variable: string };
  install: string;
  /** The program's arguments for signing in. */
  signIn: string[];
  /** The variables of the user's that it takes its keys from. */
  keys: RegExp;
}

export const KNOWN_AGENTS = {
  claude: {
    title: 'Claude Code',
    program: 'claude',
    adapter: {
      package: '@agentclientprotocol/claude-agent-acp',
      version: '0.117.1',
      program: 'claude-agent-acp',
      variable: 'CLAUDE_CODE_EXECUTABLE',
    },
    install: 'npm install -g @anthropic-ai/claude-code',
    signIn: ['auth', 'login'],
    keys: /^(ANTHROPIC|CLAUDE)_/i,
  },
  codex: {
    title: 'Codex',
    program: 'codex',
    adapter: {
      package: '@agentclientprotocol/codex-acp',
      version: '2.13.0',
      program: 'codex-acp',
      variable: 'CODEX_PATH',
    },
    install: 'npm install -g @openai/codex',
    signIn: ['login'],
    keys: /^(OPENAI|CODEX)_/i,
  },
  gemini: {
    title: 'Gemini CLI',
    program: 'gemini',
    args: ['--acp'],
    install: 'npm install -g @google/gemini-cli',
    signIn: [],
    keys: /^(GEMINI|GOOGLE)_/i,
  },
  opencode: {
    title: 'opencode',
    program: 'opencode',
    args: ['acp'],
    install: 'npm install -g opencode-ai',
    signIn: ['auth', 'login'],
    // It works with any provider.
    keys: /./,
  },
} satisfies Record<string, KnownAgent>;

export type Family = keyof typeof KNOWN_AGENTS;

export const FAMILIES = Object.keys(KNOWN_AGENTS) as Family[];
