/** Where a browser comes back to at the end of a sign-in. */
export interface Loopback {
  readonly port: number;
  /** Gives a status and a plain text for a path and its query. What it throws is shown with a 400. */
  answer(handler: (address: string) => [number, string] | Promise<[number, string]>): void;
  /** An answer that is under way is still sent. */
  close(): void;
}
