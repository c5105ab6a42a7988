import type { Command, CommandResult, Screen } from '../../core/commands';

export function saying(text: string): CommandResult {
  return { view: { type: 'text', text } };
}

/** A command that only has the window open a screen. */
export function opening(screen: Screen, name: string, description: string): Command {
  return { name, description, run: () => ({ action: { type: 'open', screen } }) };
}
