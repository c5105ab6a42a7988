// A command can send only text, so the images of a prompt join its message as that is logged.
import type { Content, PluginApi, SessionHandle } from '../../core/plugin';

/** A message that is taken back from the queue never claims its images. */
const MOST_WAITING = 5;

export class PromptImages {
  #waiting: { sessionId: string; text: string; images: Content[] }[] = [];

  constructor(api: PluginApi) {
    api.on('user_prompt', ({ content }, { session }) => {
      const found = this.#waiting.find(
        ({ sessionId, text }) =>
          sessionId === session.id &&
          content.some((block) => block.type === 'text' && block.text.includes(text)),
      );
      this.#waiting = this.#waiting.filter((each) => each !== found);
      return found && { content: [...content, ...found.images] };
    });
  }

  attach(session: SessionHandle, text: string, images: Content[]): void {
    if (images.length === 0) return;
    const added = { sessionId: session.id, text: text.trim(), images };
    this.#waiting = [...this.#waiting, added].slice(-MOST_WAITING);
  }
}
