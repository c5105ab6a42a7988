// Tells the model which skills there are, and lets it load one.
import type { PluginApi, SessionHandle, Tool } from '../../core/plugin';
import { textResult } from '../../core/text/results';
import { activate } from './active';
import type { Catalogue } from './catalogue';
import type { Forks } from './forks';
import { instructionsOf, LIST_HEADING, listBytes, listOf, offered, quoted } from './prompts';
import type { Skill } from './skill';

const TOOL = 'load_skill';
const LISTED_KEY = 'skills.listed';
const MOST_SUGGESTED = 20;
const SUGGESTION_BYTES = 2500;

export class Offer {
  constructor(
    private readonly api: PluginApi,
    private readonly catalogue: Catalogue,
    private readonly forks: Forks,
  ) {
    api.registerTool(this.#tool());
    // Not `alwaysLoad`, so that it takes no room in a small window while no skill is listed.
    api.on('before_request', async (_event, { session }) => {
      await catalogue.settled();
      if (this.#skillsFor(session).length > 0 && this.#listingOfTool(session)?.deferred)
        api.experimental.loadTools(session, [TOOL]);
    });
    api.on('system_prompt', async ({ prompt }, { session }) => {
      await catalogue.settled();
      const skills = this.#skillsFor(session);
      if (skills.length === 0 || !this.#listingOfTool(session)) return undefined;
      this.#takeUnlisted(session);
      return { prompt: `${prompt}\n\n${this.#list(skills, session)}` };
    });
  }

  /** Of the skills that have come since the prompt was fixed, which stays as it is for the cache. */
  news(session: SessionHandle): string[] {
    const hasPrompt = session.messages().length > 0;
    const added = hasPrompt ? this.#takeUnlisted(session) : [];
    const isUseful = added.length > 0 && this.#listingOfTool(session);
    return isUseful ? [`There are new skills. ${quoted(this.#list(added, session))}`] : [];
  }

  #skillsFor(session: SessionHandle): Skill[] {
    return offered(this.catalogue.skills.values(), session.info().contextWindow);
  }

  #listingOfTool(session: SessionHandle) {
    return this.api.experimental.listTools(session).find(({ name }) => name === TOOL);
  }

  #list(skills: Skill[], session: SessionHandle): string {
    return `${LIST_HEADING}\n${listOf(skills, listBytes(session.info().contextWindow))}`;
  }

  #takeUnlisted(session: SessionHandle): Skill[] {
    const state = session.getState(LISTED_KEY);
    const listed = new Set(Array.isArray(state) ? (state as string[]) : []);
    const added = this.#skillsFor(session).filter(({ name, path }) => path && !listed.has(name));
    if (added.length > 0)
      session.setState(LISTED_KEY, [...listed, ...added.map(({ name }) => name)]);
    return added;
  }

  #tool(): Tool<{ name: string; arguments?: string }> {
    return {
      name: TOOL,
      description: "Load a skill's instructions.",
      parameters: {
        type: 'object',
        properties: {
          name: { type: 'string', description: 'As listed' },
          arguments: { type: 'string', description: 'Input for the skill' },
        },
        required: ['name'],
      },
      kind: 'read',
      summary: ({ name }) => name,
      execute: async ({ name, arguments: argument = '' }, context) => {
        const skill = await this.catalogue.find(name);
        if (!skill) throw new Error(this.#suggestions(name));
        if (!skill.isForModel)
          throw new Error(`Only the user can start that skill, with /skill:${skill.name}.`);
        const text = instructionsOf(skill, argument);
        // A subagent cannot start another, and has a context of its own already.
        if (skill.fork && !context.session.parent) {
          const report = await this.forks.run({ skill, text }, context);
          const told = `A subagent has run the skill. Its report:\n${String(report.text)}`;
          return { ...textResult(told), isError: !report.isDone };
        }
        activate(context.session, skill, text);
        return textResult(text);
      },
    };
  }

  #suggestions(wanted: string): string {
    const words = (wanted.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? []).slice(0, 20);
    const hits = ({ name, description }: Skill) =>
      words.filter((word) => `${name} ${description}`.toLowerCase().includes(word)).length;
    const nearest = offered(this.catalogue.skills.values(), Infinity)
      .map((skill) => ({ ...skill, hits: hits(skill) }))
      .sort((a, b) => b.hits - a.hits)
      .slice(0, MOST_SUGGESTED);
    return `There is no skill of that name. The nearest:\n${listOf(nearest, SUGGESTION_BYTES)}`;
  }
}
