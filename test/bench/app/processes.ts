// What Linux tells about processes.
import { readdirSync, readFileSync } from 'node:fs';

const TICK_MS = 10;

/** A process may end while it is looked at. */
function orNothing(look, nothing) {
  try {
    return look();
  } catch {
    return nothing;
  }
}

const read = (path) => orNothing(() => readFileSync(`/proc/${path}`, 'utf8'), '');
const list = (path) => orNothing(() => readdirSync(`/proc/${path}`), []);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

export function descendantsOf(pid) {
  return list(`${pid}/task`)
    .flatMap((task) => read(`${pid}/task/${task}/children`).match(/\d+/g) ?? [])
    .flatMap((child) => [Number(child), ...descendantsOf(child)]);
}

/** In MB. A page that several processes share counts for each in part. */
export function memoryOf(pids) {
  return (
    sum(pids.map((pid) => +(/^Pss: +(\d+)/m.exec(read(`${pid}/smaps_rollup`))?.[1] ?? 0))) / 1024
  );
}

export function cpuMsOf(pids) {
  const ticks = (pid) => read(`${pid}/stat`).split(') ').at(-1).split(' ').slice(11, 13);
  return sum(pids.flatMap(ticks).map(Number)) * TICK_MS;
}

export const descriptorsOf = (pid) => list(`${pid}/fd`).length;

export function watchesOf(pid) {
  const count = (fd) => read(`${pid}/fdinfo/${fd}`).match(/^inotify /gm)?.length ?? 0;
  return sum(list(`${pid}/fdinfo`).map(count));
}

/** Of the process's first thread alone. */
export const cpuMsOfThread = (pid) =>
  Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/schedstat`, 'utf8'), 10) / 1e6;
