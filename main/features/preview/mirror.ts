import pLimit from 'p-limit';
import { Emitter, type Dispose } from '../../core/emitter';
import { Coalescer } from '../../core/timing';
import type { OutputOf, ParamsOf } from '../../engine/api/define';
import type { Surface } from './chromium';
import type { previewCommands, previewTopics } from './contract';

type Picture = OutputOf<(typeof previewTopics)['preview/picture']>;
type Input = ParamsOf<(typeof previewCommands)['preview/input']>['input'];

const BETWEEN_PICTURES_MS = 120;
const CASTING = { format: 'jpeg', quality: 80, maxWidth: 1920, maxHeight: 1920 } as const;

/** Shows a page that no window draws as pictures, and passes it the user's mouse and keys. */
export class Mirror {
  readonly #shown = new Emitter<Picture>();
  readonly #teller = new Coalescer(BETWEEN_PICTURES_MS, () => this.#tell());
  readonly #inTurn = pLimit(1);
  #surface: Surface | undefined;
  #latest: Picture = { picture: null };
  #unconfirmed: number[] = [];

  attach(surface: Surface | undefined): void {
    [this.#surface, this.#unconfirmed] = [surface, []];
    surface?.protocol.on('Page.screencastFrame', ({ data, metadata, sessionId }) => {
      this.#latest = {
        picture: { data, width: metadata.deviceWidth, height: metadata.deviceHeight },
      };
      this.#unconfirmed.push(sessionId);
      this.#teller.request();
    });
    if (this.#shown.size > 0) this.#cast();
  }

  follow(emit: (event: Picture) => void): Dispose {
    emit(this.#latest);
    const stop = this.#shown.on(emit);
    if (this.#shown.size === 1) this.#cast();
    return () => {
      stop();
      if (this.#shown.size === 0) this.#cast();
    };
  }

  pass(input: Input): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#surface) return;
      const { mouse, keyboard } = this.#surface.page;
      if ('wheel' in input) return mouse.wheel(...input.wheel);
      if ('key' in input) return keyboard.press(input.key);
      if ('text' in input) return keyboard.insertText(input.text);
      await mouse.move(input.x, input.y);
      if (input.mouse !== 'move') await mouse[input.mouse]({ clickCount: input.clicks });
    });
  }

  #cast(): void {
    const protocol = this.#surface?.protocol;
    const sent =
      this.#shown.size > 0
        ? protocol?.send('Page.startScreencast', CASTING)
        : protocol?.send('Page.stopScreencast');
    sent?.catch(() => undefined);
  }

  /** The browser takes no more pictures until these are confirmed, which bounds their rate. */
  #tell(): void {
    this.#shown.emit(this.#latest);
    for (const sessionId of this.#unconfirmed.splice(0))
      this.#surface?.protocol.send('Page.screencastFrameAck', { sessionId }).catch(() => undefined);
  }
}
