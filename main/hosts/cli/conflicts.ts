import { CoppiceError, lines, msg } from '../../core/text/phrase';
import { say } from '../speech';
import { inProject } from './subcommands';
import { printAnswer, printProgress } from './terminal-output';

/** Finding conflicts is no failure. Being unable to look for some is. */
export function conflicts(flags: { json?: boolean }): Promise<void> {
  return inProject({}, async (client, folder) => {
    const forecast = await client.call('conflicts/list', { folder });
    const found = forecast.conflicts.map(({ sides: [first, second], files }) => ({
      worktrees: [first.name, second.name],
      files,
      ...(second.type === 'base' && { base: second.name }),
    }));
    if (flags.json) printAnswer(JSON.stringify(found));
    else {
      for (const { worktrees, files, base } of found) {
        const [one, other] = worktrees;
        const heading = base
          ? msg`${one} will conflict with its base ${other} in:`
          : msg`${one} will conflict with ${other} in:`;
        printAnswer([say(heading), ...files].join('\n  '));
      }
      if (found.length + forecast.problems.length === 0)
        printProgress(msg`No conflict is in sight.`);
    }
    if (forecast.problems.length > 0)
      throw new CoppiceError('failed', lines(forecast.problems.map(({ message }) => message)));
  });
}
