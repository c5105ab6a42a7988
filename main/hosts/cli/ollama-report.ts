// The wizard's steps as text.
import type { CommandOutput, Finding, Fit, Proof } from '../../contract';
import { gigabytes } from '../../features/local-models/disk';
import { named } from '../../features/local-models/findings';
import { padded, widthOf } from './columns';
import { say } from './speech';

export type Report = CommandOutput<'local/survey'> & { ok: boolean; proof?: Proof };

const FITS: Record<Fit, string> = {
  gpu: 'fits the GPU',
  cpu: 'fits in memory',
  split: 'partly on the GPU',
  too_large: 'too large',
  unknown: '',
};
const MARKS = { info: 'Note', warning: 'Warning', error: 'Problem' };
const HEADING_WIDTH = 10;

const count = (amount: number) => amount.toLocaleString('en');
const listed = (...parts: (string | false | undefined)[]) =>
  parts.flatMap((part) => (part ? say(part) : [])).join(', ');
/** Memory is sold in powers of two. */
const memory = (bytes: number) => `${Math.round(bytes / 2 ** 30)} GB`;

export function reportLines(report: Report): string[] {
  const { server, tuning, proof, ok } = report;
  const state = server.state.replace('_', ' ');
  const sections = {
    Server: [listed(server.address, server.version && `Ollama ${server.version}`, state)],
    Computer: computerLines(report),
    Models: modelLines(report),
    Window: windowLines(report),
    Tuning:
      tuning?.settings.map(({ name, value, state }) => `${name}=${value}: ${say(state)}`) ?? [],
    Proof: proof ? [proofLine(proof)] : [],
  };
  const findings = [...report.findings, ...(proof?.findings ?? [])].filter(
    ({ text }, index, all) => all.findIndex((other) => other.text === text) === index,
  );
  const width = Math.max(
    HEADING_WIDTH,
    ...Object.keys(sections).map((name) => widthOf(say(name)) + 2),
  );
  const next = proof ? '' : ' Try the model on a small task with --prove.';
  return [
    ...Object.entries(sections).flatMap(([heading, lines]) =>
      lines.map((line, index) => padded(index === 0 ? say(heading) : '', width) + line),
    ),
    ...findings.flatMap(findingLines),
    ...(ok ? ['', say(`Ready.${next}`)] : []),
  ];
}

function computerLines({ hardware, disk }: Report): string[] {
  if (!hardware) return [say('The server is on another computer, whose hardware cannot be read.')];
  const gpus = hardware.gpus.map(({ name, bytes }) => `${name} (${memory(bytes)})`);
  return [
    listed(
      `${memory(hardware.memoryBytes)} of memory`,
      listed(...gpus) || 'no GPU',
      hardware.wsl && 'WSL2',
    ),
    ...(disk ? [say(`${gigabytes(disk.freeBytes)} free for ${disk.folder}`)] : []),
  ];
}

function modelLines({ models }: Report): string[] {
  const shown = models.filter(({ installed, fit }) => installed || fit !== 'too_large');
  const width = Math.max(...shown.map(({ name }) => name.length));
  return shown.map(({ name, bytes, installed, tools, fit, recommended }) => {
    const notes = listed(
      installed && 'installed',
      tools === false ? 'cannot call tools' : FITS[fit],
      recommended && 'recommended',
    );
    return `${name.padEnd(width)}  ${gigabytes(bytes).padStart(8)}  ${notes}`.trimEnd();
  });
}

function windowLines({ models, current }: Report): string[] {
  const model = current && named(models, current.name);
  if (!model?.installed) return [];
  const rows = model.windows.map(({ tokens, budget, bytes, fit }) => {
    const notes = listed(
      `${count(budget).padStart(7)} usable`,
      `about ${gigabytes(bytes)}`,
      FITS[fit],
      tokens === current?.window && 'in use',
      tokens === model.defaultWindow && 'recommended',
    );
    return `${count(tokens).padStart(7)}: ${notes}`;
  });
  return [say(`of ${model.name}, in tokens`), ...rows];
}

function proofLine({ state, loadMs, wasLoaded, tokensPerSecond, window, gpuShare }: Proof): string {
  return listed(
    state,
    wasLoaded
      ? 'already loaded'
      : loadMs !== undefined && `loaded in ${(loadMs / 1000).toFixed(1)} s`,
    tokensPerSecond !== undefined && `${tokensPerSecond.toFixed(1)} tokens a second`,
    window !== undefined && `window ${count(window)}`,
    gpuShare !== undefined && `${Math.round(gpuShare * 100)}% on the GPU`,
  );
}

function findingLines({ level, text, steps = [] }: Finding): string[] {
  return ['', `${say(MARKS[level])}: ${say(text)}`, ...steps.map((step) => `  ${step}`)];
}
