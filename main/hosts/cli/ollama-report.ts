// The wizard's steps as text.
import type { CommandOutput, Finding, Fit, Proof } from '../../contract';
import { msg, type Words } from '../../core/text/phrase';
import { gigabytes } from '../../features/local-models/disk';
import { named } from '../../features/local-models/findings';
import { say, t } from '../speech';
import { padded, widthOf } from './columns';

export type Report = CommandOutput<'local/survey'> & { ok: boolean; proof?: Proof };

const FITS: Record<Fit, Words> = {
  gpu: msg`fits the GPU`,
  cpu: msg`fits in memory`,
  split: msg`partly on the GPU`,
  too_large: msg`too large`,
  unknown: '',
};
const MARKS = { info: msg`Note`, warning: msg`Warning`, error: msg`Problem` };
const STATES: Record<string, Words> = {
  ready: msg`ready`,
  not_installed: msg`not installed`,
  not_running: msg`not running`,
  too_old: msg`too old`,
  unreachable: msg`unreachable`,
  set: msg`set`,
  unset: msg`unset`,
  unknown: msg`unknown`,
  passed: msg`passed`,
  failed: msg`failed`,
};
const HEADING_WIDTH = 10;

const stateOf = (state: string) => say(STATES[state] ?? state.replace('_', ' '));
const count = (amount: number) => amount.toLocaleString('en');
const listed = (...parts: (Words | false | undefined)[]) =>
  parts.flatMap((part) => (part ? say(part) : [])).join(', ');
/** Memory is sold in powers of two. */
const memory = (bytes: number) => `${Math.round(bytes / 2 ** 30)} GB`;

export function reportLines(report: Report): string[] {
  const { server, tuning, proof, ok } = report;
  const state = stateOf(server.state);
  const sections = {
    [t`Server`]: [listed(server.address, server.version && `Ollama ${server.version}`, state)],
    [t`Computer`]: computerLines(report),
    [t`Models`]: modelLines(report),
    [t`Window`]: windowLines(report),
    [t`Tuning`]:
      tuning?.settings.map(({ name, value, state }) => `${name}=${value}: ${stateOf(state)}`) ?? [],
    [t`Proof`]: proof ? [proofLine(proof)] : [],
  };
  const findings = [...report.findings, ...(proof?.findings ?? [])].filter(
    ({ text }, index, all) =>
      all.findIndex((other) => String(other.text) === String(text)) === index,
  );
  const width = Math.max(HEADING_WIDTH, ...Object.keys(sections).map((name) => widthOf(name) + 2));
  const next = proof ? '' : msg` Try the model on a small task with --prove.`;
  return [
    ...Object.entries(sections).flatMap(([heading, lines]) =>
      lines.map((line, index) => padded(index === 0 ? heading : '', width) + line),
    ),
    ...findings.flatMap(findingLines),
    ...(ok ? ['', say(msg`Ready.${next}`)] : []),
  ];
}

function computerLines({ hardware, disk }: Report): string[] {
  if (!hardware)
    return [say(msg`The server is on another computer, whose hardware cannot be read.`)];
  const gpus = hardware.gpus.map(({ name, bytes }) => `${name} (${memory(bytes)})`);
  return [
    listed(
      msg`${memory(hardware.memoryBytes)} of memory`,
      listed(...gpus) || msg`no GPU`,
      hardware.wsl && 'WSL2',
    ),
    ...(disk ? [say(msg`${gigabytes(disk.freeBytes)} free for ${disk.folder}`)] : []),
  ];
}

function modelLines({ models }: Report): string[] {
  const shown = models.filter(({ installed, fit }) => installed || fit !== 'too_large');
  const width = Math.max(...shown.map(({ name }) => name.length));
  return shown.map(({ name, bytes, installed, tools, fit, recommended }) => {
    const notes = listed(
      installed && msg`installed`,
      tools === false ? msg`cannot call tools` : FITS[fit],
      recommended && msg`recommended`,
    );
    return `${name.padEnd(width)}  ${gigabytes(bytes).padStart(8)}  ${notes}`.trimEnd();
  });
}

function windowLines({ models, current }: Report): string[] {
  const model = current && named(models, current.name);
  if (!model?.installed) return [];
  const rows = model.windows.map(({ tokens, budget, bytes, fit }) => {
    const notes = listed(
      msg`${count(budget).padStart(7)} usable`,
      msg`about ${gigabytes(bytes)}`,
      FITS[fit],
      tokens === current?.window && msg`in use`,
      tokens === model.defaultWindow && msg`recommended`,
    );
    return `${count(tokens).padStart(7)}: ${notes}`;
  });
  return [say(msg`of ${model.name}, in tokens`), ...rows];
}

function proofLine({ state, loadMs, wasLoaded, tokensPerSecond, window, gpuShare }: Proof): string {
  return listed(
    stateOf(state),
    wasLoaded
      ? msg`already loaded`
      : loadMs !== undefined && msg`loaded in ${(loadMs / 1000).toFixed(1)} s`,
    tokensPerSecond !== undefined && msg`${tokensPerSecond.toFixed(1)} tokens a second`,
    window !== undefined && msg`window ${count(window)}`,
    gpuShare !== undefined && msg`${Math.round(gpuShare * 100)}% on the GPU`,
  );
}

function findingLines({ level, text, steps = [] }: Finding): string[] {
  return ['', `${say(MARKS[level])}: ${say(text)}`, ...steps.map((step) => `  ${step}`)];
}
