// What the user is told.
import { joined, msg, type Words } from '../../core/text/phrase';
import type { Mail } from './events';

const LONGEST_SHOWN = 2000;

const HEADS: Record<Mail['kind'], (from: string) => Words> = {
  message: (from) => msg`Mail from ${from}`,
  broadcast: (from) => msg`Mail from ${from} to everyone`,
  task_ready: () => msg`From the task list`,
  finished: (from) => msg`${from} has finished`,
  failed: (from) => msg`${from} has not finished`,
  left: () => msg`A member has left`,
  plan_request: (from) => msg`${from} has a plan`,
  plan_approved: () => msg`The lead approves the plan`,
  plan_rejected: () => msg`The lead rejects the plan`,
  shutdown_request: () => msg`The lead asks for a shutdown`,
  shutdown_approved: (from) => msg`${from} has shut down`,
  shutdown_refused: (from) => msg`${from} refuses to shut down`,
};

export function shortened(text: string, longest = LONGEST_SHOWN): string {
  return text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;
}

export const mailNotice = ({ kind, from, text }: Mail) =>
  joined([HEADS[kind](from), text ? shortened(text) : null], ': ');

export const MEMBERS_DO_NOT_LEAD = msg`A member of a team cannot lead one.`;
