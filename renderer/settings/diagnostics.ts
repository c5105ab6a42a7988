import type { Backend } from '../backend/backend.svelte';
import { t } from '../locale';
import type { Services } from '../ui/services';

/** A fault that comes with every frame would fill the log. */
const MOST_LOGGED = 20;
const LONGEST_LOGGED = 4000;

export function copyDiagnostics({ backend, shell, toasts }: Services): void {
  backend
    .call('app/diagnostics', {})
    .then((text) => shell.copy(text))
    .then(() => toasts.note(t.settings.diagnostics.copied), toasts.report);
}

export function logPageErrors(backend: Backend): void {
  let logged = 0;
  const log = (error: unknown) => {
    if (!(error instanceof Error) || logged++ >= MOST_LOGGED) return;
    const text = (error.stack ?? error.message).slice(0, LONGEST_LOGGED);
    // Where the engine cannot be told, the browser's console has it still.
    backend.call('app/log', { text }).catch(() => undefined);
  };
  addEventListener('error', ({ error }) => log(error));
  addEventListener('unhandledrejection', ({ reason }) => log(reason));
}
