import { agentNamed, agentsIn, Hindrance, launchOf } from '../../agents/catalogue';
import { wordsOf } from '../../core/text/phrase';
import type { Configuration } from '../../platform/config/configuration';
import type { ListedAgent, ProbedAgent } from './contract';

export function listAgents(configuration: Configuration): Promise<ListedAgent[]> {
  const listed = agentsIn(configuration).map(async (entry) => {
    const { name, title, kind } = entry;
    const obstacle = await launchOf(entry, configuration, configuration.variables.environment).then(
      () => null,
      (error: unknown) => {
        if (error instanceof Hindrance) return error.obstacle;
        throw error;
      },
    );
    return {
      name,
      title,
      kind,
      isSetUp: Object.hasOwn(configuration.settings.agents ?? {}, name),
      obstacle,
    };
  });
  return Promise.all(listed);
}

/** An agent reads the folder that it starts in, so that is the project's only if it is trusted. */
export async function probeAgents(
  configuration: Configuration,
  folder: string,
): Promise<ProbedAgent[]> {
  const { home, trust, variables } = configuration;
  const cwd = trust.state === 'trusted' || trust.state === 'vouched' ? folder : home.root;
  const present = (await listAgents(configuration)).filter(
    ({ isSetUp, obstacle }) => isSetUp || obstacle?.type !== 'missing',
  );
  const { Link } = await import('../../agents/acp/link');
  const probes = present.map(async (listed): Promise<ProbedAgent> => {
    const silent = { ...listed, answers: false, version: null };
    if (listed.obstacle) return silent;
    // One that runs in a terminal cannot be asked, and is there.
    if (listed.kind !== 'acp') return { ...silent, answers: true };
    const entry = agentNamed(listed.name, configuration);
    let link: Awaited<ReturnType<typeof Link.start>> | undefined;
    try {
      link = await Link.start(
        entry,
        await launchOf(entry, configuration, variables.environment),
        cwd,
      );
      await link.greet();
      const obstacle = (await link.isSignedOut()) ? link.signInObstacle : null;
      return { ...listed, obstacle, answers: true, version: link.version ?? null };
    } catch (error) {
      return { ...silent, obstacle: { type: 'failure', text: wordsOf(error) } };
    } finally {
      await link?.stop();
    }
  });
  return Promise.all(probes);
}
