import { msg, sentences, type Words } from '../../core/text/phrase';

export const messages = {
  cut: (source: Words, tokens: number) =>
    sentences(
      msg`The model gets only the start of ${source}: its window leaves ${tokens.toLocaleString('en')} tokens for these instructions.`,
      msg`Shorten them, or choose a model with a larger window.`,
    ),
  draft: (path: string) => `Study this project and write ${path}.`,
  improve: (path: string) =>
    `Read ${path}, study this project, and improve the file. Keep every rule that is in it.`,
  advice: `It is given to every coding agent that works here, so keep it under 60 lines. Cover:
- how to build, test (also a single test), lint and run, with the project's real commands
- the layout, and what cannot be seen from any one file
- conventions that differ from the language's defaults, and traps
Take over what a README, CONTRIBUTING.md, CLAUDE.md, .cursorrules or
.github/copilot-instructions.md asks of contributors. Leave out general advice and secrets,
invent nothing, and change no other file.`,
};
