import * as z from 'zod';
import { describeIssues } from '../../core/text/issues';
import { msg, wordsOf, type Words } from '../../core/text/phrase';

/** Never empty. An OAuth error may have nothing but its code. */
export function messageOf(error: unknown): Words {
  if (!(error instanceof Error)) return String(error);
  return (
    wordsOf(error) ||
    ('errorCode' in error ? msg`The sign-in failed: ${String(error.errorCode)}.` : error.name)
  );
}

/** For people. The SDK throws its validator's report as the message. */
export function problemOf(error: unknown): Words {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    if (cause instanceof z.core.$ZodError)
      return msg`Its answer does not follow the protocol (${describeIssues(cause)}).`;
  }
  return messageOf(error);
}

/** A server's text, short enough and fit to be sent on. Anything but a string is empty. */
export function clip(text: unknown, longest: number): string {
  if (typeof text !== 'string') return '';
  return (text.length > longest ? `${text.slice(0, longest - 1)}…` : text).toWellFormed();
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
