// Skills that a subagent carries out.
import type { HookContext, PluginApi, SessionHandle } from '../../core/plugin';
import { msg, wordsOf } from '../../core/text/phrase';
import { namesTool } from '../../core/text/tool-list';
import { activate, activeIn, mentions } from './active';
import { openingTag } from './prompts';
import type { Skill } from './skill';

export interface Use {
  skill: Skill;
  /** The instructions, with the arguments filled in. */
  text: string;
}

const ROLE =
  'You are a subagent. Carry out the skill in the last message. ' +
  'Only your final reply is passed on, so make it a complete report.';

export class Forks {
  readonly #running = new Set<Use & { parent: SessionHandle }>();

  constructor(private readonly api: PluginApi) {
    // The skill is loaded in the subagent's own session, and binds only that.
    api.on('before_request', (_event, { session }) => {
      if (!session.parent || activeIn(session).length > 0) return;
      for (const { parent, skill, text } of this.#running) {
        const isOwn = mentions(session.messages().slice(-1), openingTag(skill.name));
        if (parent === session.parent && isOwn) activate(session, skill, text);
      }
    });
  }

  /** Never throws. What a failed or stopped subagent had found is kept. */
  async run({ skill, text }: Use, { session, signal }: HookContext) {
    const { name, tools, fork } = skill;
    const running = { skill, text, parent: session };
    const all = this.api.experimental.listTools(session).map((tool) => tool.name);
    this.#running.add(running);
    session.ui.setStatus(`skills.fork:${name}`, msg`Running the skill ${name}`);
    try {
      const report = await session.runSubagent({
        name: `The skill ${name}`,
        description: skill.description,
        showReport: true,
        prompt: text,
        system: ROLE,
        history: fork,
        tools: tools.length > 0 ? all.filter((tool) => namesTool(tools, tool)) : undefined,
        signal,
      });
      const isDone = report.cause === 'done';
      const setback = isDone ? '' : msg`It did not finish: ${report.error ?? report.cause}`;
      const told = [report.text, setback].join('\n\n').trim();
      return { isDone, text: told || String(msg`It finished without a report.`) };
    } catch (error) {
      session.notify(msg`The skill ${name} did not run: ${wordsOf(error)}`, 'warning');
      return { isDone: false, text: msg`It did not finish: ${wordsOf(error)}` };
    } finally {
      this.#running.delete(running);
      session.ui.setStatus(`skills.fork:${name}`, null);
    }
  }
}
