export class SignInNeeded extends Error {
  constructor(server: string) {
    super(`It needs a sign-in: type /mcp login ${server} in the window.`);
  }
}

/** The server no longer knows the session, and so has not acted on the request. */
export class SessionExpired extends Error {
  constructor() {
    super('Its session has expired.');
  }
}
