// What the engine and a helper process tell each other.
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';

export type ToHelper =
  | { type: 'wrap'; script: string; config: SandboxRuntimeConfig }
  | { type: 'answer'; id: number; allowed: boolean }
  | { type: 'command_over' };

export type FromHelper =
  | { type: 'wrapped'; line: string }
  | { type: 'failed'; problem: string }
  | { type: 'question'; id: number; host: string; port: number | undefined };
