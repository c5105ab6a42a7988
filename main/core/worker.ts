/**
 * Calls the default export of a module on another thread. The input and the result are copied, as by
 * `structuredClone`. An abort or the time limit ends the thread, and rejects with the signal's reason
 * or a `TimeoutError`.
 */
export type InWorker = <Job extends (input: never) => unknown>(
  module: URL,
  input: Parameters<Job>[0],
  options?: { signal?: AbortSignal; timeoutMs?: number },
) => Promise<Awaited<ReturnType<Job>>>;
