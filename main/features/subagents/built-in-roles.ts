import type { Role } from './role-file';

// Plan mode refuses the commands and the MCP tools that change anything.
const READ_ONLY = {
  origin: 'built-in',
  tools: ['read', 'glob', 'grep', 'bash', 'mcp__*'],
  permissionMode: 'plan',
} satisfies Partial<Role>;

export const BUILT_IN_ROLES: Role[] = [
  {
    origin: 'built-in',
    name: 'general-purpose',
    description: 'Any task, with all tools',
    instructions: '',
  },
  {
    ...READ_ONLY,
    name: 'explore',
    description: 'Finds and explains code, read-only',
    instructions:
      'Search widely first, then read only what matters. Report the answer, with the path and ' +
      'line of each thing that it rests on, and say what you looked for and did not find.',
  },
  {
    ...READ_ONLY,
    name: 'plan',
    description: 'Designs a change, read-only',
    instructions:
      'Study the code that the task touches, and its conventions. Report a plan: numbered steps ' +
      'that name their files, how to check the result, and the risks.',
  },
];
