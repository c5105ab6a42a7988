import type { Plugin } from '../../core/plugin';
import { noteBlock } from '../../core/text/results';
import { endTask, forgottenTexts, refusalOf, showNarrowing } from './active';
import { Catalogue } from './catalogue';
import { SkillCommands } from './commands';
import { Forks } from './forks';
import { registerInstall } from './install';
import { skillCommand } from './manage';
import { Offer } from './offer';

const skills: Plugin = async (api) => {
  const catalogue = new Catalogue(api);
  const forks = new Forks(api);
  const offer = new Offer(api, catalogue, forks);
  const install = registerInstall(api, catalogue);

  api.on('user_prompt', async ({ content }, { session }) => {
    await catalogue.settled();
    const notes = [
      ...endTask(session, catalogue.skills),
      ...offer.news(session),
      ...forgottenTexts(session),
    ];
    return { content: [...content, ...notes.map(noteBlock)] };
  });
  // Without results the run is about to end, and a note would make it go on.
  api.on('turn_end', ({ results }, { session }) => {
    for (const note of results.length > 0 ? forgottenTexts(session) : []) session.inject(note);
  });
  api.on('tool_call', ({ name, args }, { session }) => ({ deny: refusalOf(session, name, args) }));
  api.on('session_start', (_event, { session }) => showNarrowing(session));

  const commands = new SkillCommands(api, catalogue, forks);
  api.registerCommand(skillCommand({ catalogue, commands, install }));
  api.host.onSettingsRead(() => api.waitFor(catalogue.refresh()));
  await catalogue.refresh();
};

export default skills;
