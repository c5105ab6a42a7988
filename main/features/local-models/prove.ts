import { msg } from '../../core/text/phrase';
import type { EngineContext } from '../../engine/workspace/context';
import { explainFailure } from '../../providers/failures';
import { preload, replySpeeds } from '../../providers/ollama-api';
import { failure, loadedFindings, named } from './findings';
import { proofFailure, serverFailure, speedFindings, type Proof } from './proof';
import { loadedModels } from './server';
import { survey } from './survey';
import { runTrial, type Trial } from './trial';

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
