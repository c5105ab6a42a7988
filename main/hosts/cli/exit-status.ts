import { CoppiceError, type ErrorCode } from '../../core/text/phrase';

const USAGE_ERRORS: ErrorCode[] = ['usage', 'settings', 'no_model'];

/** 2 for wrong usage or unusable settings, 1 for any other failure. */
export function exitStatusFor(error: unknown): number {
  return error instanceof CoppiceError && USAGE_ERRORS.includes(error.code) ? 2 : 1;
}
