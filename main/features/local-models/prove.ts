import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunEnd } from '../../core/loop';
import { msg } from '../../core/text/phrase';
import type { FeatureHost } from '../../engine/feature-host';
import type { Session } from '../../engine/session/session';
import type { EngineContext } from '../../engine/workspace/context';
import type { Environment } from '../../platform/config/home';
import type { Settings } from '../../platform/config/schema';
import { ignoreMissing } from '../../platform/files/entries';
import { explainFailure } from '../../providers/failures';
import { preload, replySpeeds } from '../../providers/ollama-api';
import { failure, loadedFindings, named } from './findings';
import {
  PROOF_BEFORE,
  PROOF_FILE,
  PROOF_TASK,
  proofFailure,
  serverFailure,
  speedFindings,
  type Proof,
  type ProofCall,
} from './proof';
import { loadedModels } from './server';
import { survey, type Site } from './survey';

export interface Trial {
  /** A whole engine in the home that these variables name. */
  openEngine: (environment: Environment) => Pick<FeatureHost, 'api' | 'close'>;
  site: Site;
  model: string;
  window: number;
  signal: AbortSignal;
  onCalls(calls: ProofCall[]): void;
}

const MOST_REQUESTS = 8;
const AUTHOR = 'Coppice';

/** Loads the model, has it do the task, and measures both. A failure is a result like any other. */
export async function prove(
  engine: EngineContext,
  asked: Omit<Trial, 'onCalls'>,
  report: (proof: Proof) => void,
): Promise<Proof> {
  const { site, model, signal } = asked;
  const { endpoint } = site;
  let proof: Proof = { model, state: 'loading', since: Date.now(), calls: [], findings: [] };
  const update = (changes: Partial<Proof>) => {
    proof = { ...proof, ...changes, ...(changes.state && { since: Date.now() }) };
    report(proof);
    return proof;
  };
  const written = { tokens: 0, seconds: 0 };
  const stopCounting = replySpeeds.on((reply) => {
    if (reply.baseUrl !== endpoint.baseUrl || reply.model !== model) return;
    written.tokens += reply.tokens;
    written.seconds += reply.seconds;
  });

  try {
    report(proof);
    const before = await survey(site);
    const facts = named(before.models, model);
    if (facts?.tools === false) {
      const text = msg`${model} cannot call tools, so it cannot be an agent. Take one that can.`;
      return update({ state: 'failed', findings: [failure(text)] });
    }
    const window = Math.min(asked.window, facts?.longestWindow ?? Infinity);
    const loadStart = performance.now();
    await preload(endpoint, model, window, signal);
    const loadMs = performance.now() - loadStart;
    const loaded = named(await loadedModels(endpoint), model);
    update({
      state: 'working',
      loadMs,
      wasLoaded: named(before.loaded, model)?.window === window,
      window: loaded?.window,
      gpuShare: loaded?.gpuShare,
    });

    const onCalls: Trial['onCalls'] = (calls) => void update({ calls });
    const outcome = await runTrial(engine, { ...asked, window, onCalls });
    signal.throwIfAborted();
    const failed = proofFailure({ ...outcome, calls: proof.calls });
    const tokensPerSecond = written.seconds > 0 ? written.tokens / written.seconds : undefined;
    const findings = [
      ...(failed ? [failed] : []),
      ...(loaded ? loadedFindings(before, loaded, window) : []),
      ...speedFindings(tokensPerSecond),
    ];
    return update({ state: failed ? 'failed' : 'passed', tokensPerSecond, findings });
  } catch (error) {
    if (signal.aborted) return update({ state: 'stopped' });
    const { message } = explainFailure(error, endpoint, model);
    return update({ state: 'failed', findings: [serverFailure(message)] });
  } finally {
    stopCounting();
  }
}

/** Runs the proof's task as a real agent does, but in a home and a project that are thrown away. */
async function runTrial(engine: EngineContext, trial: Trial) {
  const root = await mkdtemp(join(tmpdir(), 'coppice-proof-'));
  const { variables } = trial.site.endpoint;
  const environment = {
    ...engine.environment,
    ...Object.fromEntries(variables.savedNames.map((name) => [name, variables.get(name)])),
    COPPICE_HOME: join(root, 'home'),
    COPPICE_KEYCHAIN: 'off',
  };
  const apart = trial.openEngine(environment);
  const { home, projects, sessions } = apart.api;
  const folder = join(root, 'project');
  try {
    await Promise.all([home.create(), mkdir(folder)]);
    await writeFile(home.settingsFile, JSON.stringify(settingsFor(trial)));
    await writeFile(join(folder, PROOF_FILE), PROOF_BEFORE);
    const session = await sessions.create(await projects.identify(folder));
    const end = await drive(session, trial);
    return { end, text: await readFile(join(folder, PROOF_FILE), 'utf8').catch(ignoreMissing) };
  } finally {
    await apart.close();
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** None of the user's rules, hooks or servers: it is the model that is on trial. */
function settingsFor({ site: { endpoint, settings }, model, window }: Trial): Settings {
  const { name, baseUrl, keyName, headers } = endpoint;
  return {
    model: `${name}/${model}`,
    providers: { [name]: { api: 'ollama', baseUrl, apiKeyEnv: keyName, headers } },
    modelOverrides: { [`${name}/${model}`]: { contextWindow: window } },
    thinking: settings.thinking,
    network: settings.network,
    maxTurns: MOST_REQUESTS,
    maxRetries: 0,
    permissions: { mode: 'edits', deny: ['bash'] },
    tools: { disabled: ['ask_user'] },
    sandbox: { enabled: false },
  };
}

async function drive(session: Session, trial: Trial): Promise<RunEnd> {
  const calls = new Map<string, ProofCall>();
  const ended = new Promise<RunEnd>((resolve) => {
    session.events.on((event) => {
      if (event.type === 'run_end') resolve(event.end);
      // Nobody is there to be asked.
      for (const { id } of (event.type === 'state' && event.changes.approvals) || []) {
        const feedback = `Use only read and edit, on ${PROOF_FILE}.`;
        const reply = { approvalId: id, decision: 'deny' as const, feedback };
        queueMicrotask(() => void session.approvals.answer(reply, AUTHOR).catch(() => undefined));
      }
      for (const row of 'rows' in event ? event.rows : []) {
        if (row.kind !== 'tool') continue;
        calls.set(row.id, { tool: row.tool, summary: row.summary, failed: row.outcome?.isError });
        trial.onCalls([...calls.values()]);
      }
    });
  });
  trial.signal.throwIfAborted();
  trial.signal.addEventListener('abort', () => void session.stop());
  await session.send({ text: PROOF_TASK, images: [] }, AUTHOR);
  return ended;
}
