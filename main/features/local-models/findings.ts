// What is wrong with a set-up and what to do about it, in the words that window and terminal share.
import { msg, sentences, type Words } from '../../core/text/phrase';
import { canonicalName } from '../../providers/ollama-api';
import { gigabytes } from './disk';
import { SMALLEST_GOOD_WINDOW } from './memory';
import type { LoadedModel } from './server';
import type { Survey } from './survey';

export interface Finding {
  level: 'info' | 'warning' | 'error';
  text: Words;
  /** Commands that mend it, in order. */
  steps?: string[];
}

const count = (amount: number) => amount.toLocaleString('en');
const findingOf =
  (level: Finding['level']) =>
  (text: Words, steps?: string[]): Finding => ({ level, text, steps });
const info = findingOf('info');
export const warning = findingOf('warning');
export const failure = findingOf('error');

export function named<Model extends { name: string }>(models: Model[], name: string) {
  return models.find((model) => canonicalName(model.name) === canonicalName(name));
}

/** All that can be told without running a model. */
export function setupFindings(survey: Survey): Finding[] {
  const { server, models, current, tuning } = survey;
  if (server.problem) return [failure(server.problem, server.command ? [server.command] : [])];
  const best = models.find(({ recommended }) => recommended);
  const getBest = best && !best.installed ? [`ollama pull ${best.name}`] : [];
  if (!current) return [failure(msg`No installed model can call tools.`, getBest)];
  const model = named(models, current.name);
  if (!model?.installed) {
    return [failure(msg`${current.name} is not installed.`, [`ollama pull ${current.name}`])];
  }
  if (model.tools === false) {
    const instead = best ? msg`Take ${best.name}.` : msg`Take one that can.`;
    return [
      failure(msg`${model.name} cannot call tools, so it cannot be an agent. ${instead}`, getBest),
    ];
  }

  const findings: Finding[] = [];
  const choice = model.windows.find(({ tokens }) => tokens === current.window);
  if (choice?.isSmall) {
    const text = msg`A window of ${count(choice.tokens)} leaves ${count(choice.budget)} tokens, which one file can fill. Use ${count(SMALLEST_GOOD_WINDOW)} or more.`;
    findings.push(warning(text));
  }
  if (choice?.fit === 'too_large' || choice?.fit === 'split') {
    const text =
      choice.fit === 'split'
        ? msg`${model.name} needs about ${gigabytes(choice.bytes)} with this window, more than the GPU has. A smaller model or window is faster.`
        : msg`${model.name} needs about ${gigabytes(choice.bytes)} with this window, more than this computer has. A smaller model or window is faster.`;
    findings.push(warning(text));
  }
  if (choice?.isTight && tuning?.settings.some(({ state }) => /unset|unknown/.test(state))) {
    const advice = msg`Memory is tight. Flash attention and a q8_0 cache halve what the window takes.`;
    findings.push(warning(advice, tuning.steps));
  }
  const loaded = named(survey.loaded, model.name);
  return [...findings, ...(loaded ? loadedFindings(survey, loaded, current.window) : [])];
}

/** How the model really lies in memory, against what was asked for. */
export function loadedFindings({ hardware }: Survey, loaded: LoadedModel, window: number) {
  const findings: Finding[] = [];
  if (loaded.window !== undefined && loaded.window !== window) {
    const fact = msg`The model is loaded with a window of ${count(loaded.window)}, not ${count(window)}.`;
    const advice = msg`If another program uses it with that window, each change between the two reloads it.`;
    findings.push(warning(sentences(fact, advice)));
  }
  const [gpu] = hardware?.gpus ?? [];
  if (loaded.gpuShare === 0 && gpu) {
    const remedy = hardware?.wsl
      ? msg`Update its driver in Windows, not in WSL2, close what fills its memory, and restart Ollama.`
      : msg`Update its driver, close what fills its memory, and restart Ollama.`;
    findings.push(warning(msg`Ollama does not use the ${gpu.name}. ${remedy}`));
  } else if (loaded.gpuShare > 0 && loaded.gpuShare < 0.99) {
    const fact = msg`Only ${Math.round(loaded.gpuShare * 100)}% of the model is on the GPU, which slows it.`;
    const advice = msg`Take a smaller model or window, or close other programs that use the GPU.`;
    findings.push(warning(sentences(fact, advice)));
  }
  return findings;
}

/** Why a request may be taking so long. */
export function stallFindings(survey: Survey, restart: string[]): Finding[] {
  const { server, current, hardware, tuning, logErrors } = survey;
  const logged = logErrors.map((line) => warning(msg`The server's log says: ${line}`));
  if (server.version === undefined) {
    return [failure(msg`${server.problem} Stop the agent and restart Ollama.`, restart), ...logged];
  }
  const loaded = current && named(survey.loaded, current.name);
  const others = survey.loaded.filter((model) => model !== loaded).map(({ name }) => name);
  const findings = [
    info(
      loaded
        ? msg`Ollama answers, and has ${loaded.name} in memory. It is silent while it reads a prompt, writes a long tool call or serves another program.`
        : msg`Ollama answers, but the model is not in memory yet. A large one on a slow disk takes minutes.`,
    ),
  ];
  if (others.length > 0) {
    const text = msg`Also in memory: ${others.join(', ')}. Ollama may be waiting for that room.`;
    const steps = others.map((name) => `ollama stop ${name}`);
    findings.push(warning(text, steps));
  }
  if (loaded?.gpuShare === 0 && !hardware?.gpus.length) {
    findings.push(warning(msg`It runs on the processor alone, where a long prompt takes minutes.`));
  }
  if (tuning?.settings.some(({ name, state }) => name === 'OLLAMA_VULKAN' && state === 'unset')) {
    findings.push(warning(msg`Vulkan is on, which can hang Ollama on WSL2.`, tuning.steps));
  }
  const last = info(msg`If nothing moves, stop the agent, restart Ollama and go on.`, restart);
  return [...findings, ...setupFindings(survey), ...logged, last];
}
