import { msg, PhrasedError } from '../../core/text/phrase';

export class SignInNeeded extends PhrasedError {
  constructor(server: string) {
    super(msg`It needs a sign-in: type /mcp login ${server} in the window.`);
  }
}

/** The server no longer knows the session, and so has not acted on the request. */
export class SessionExpired extends PhrasedError {
  constructor() {
    super(msg`Its session has expired.`);
  }
}
