import type { VaryingTool } from '../../engine/permissions/call-facts';
import type { Sessions } from '../../engine/session/session';
import type { Previews } from './previews';

const ACTIONS = [
  'open',
  'snapshot',
  'click',
  'type',
  'press',
  'select',
  'hover',
  'scroll',
  'resize',
  'wait',
  'screenshot',
  'logs',
  'back',
  'reload',
  'reach',
] as const;

export type BrowserArgs = {
  action: (typeof ACTIONS)[number];
  url?: string;
  target?: string;
  text?: string;
  key?: string;
  submit?: boolean;
  direction?: 'up' | 'down' | 'left' | 'right';
  width?: number;
  height?: number;
  seconds?: number;
  full_page?: boolean;
};

export function summaryOf({ action, url, target, text, key, width, height }: BrowserArgs): string {
  const size = width && [width, height].filter(Boolean).join('×');
  const words = [action, url, target, key, size, text && JSON.stringify(text)];
  return words.filter(Boolean).join(' ').slice(0, 300).toWellFormed();
}

export function browserTool(
  previews: () => Promise<Previews>,
  sessions: Sessions,
): VaryingTool<BrowserArgs> {
  const string = (description: string) => ({ type: 'string', description });
  return {
    name: 'browser',
    description:
      'Use a web page, such as your dev server, in a browser: open, read, click, type, ' +
      'take a screenshot, and see console errors and failed requests. The user watches.',
    parameters: {
      type: 'object',
      properties: {
        action: { ...string('What to do'), enum: ACTIONS },
        url: string('open: default is your server. reach: a blocked host that the page needs'),
        target: string('A ref from the snapshot, such as e5, or a visible name'),
        text: string('To type, select or wait for'),
        key: string('press: such as Enter or Control+a'),
        submit: { type: 'boolean', description: 'type: then press Enter' },
        direction: { ...string('scroll: which way'), enum: ['up', 'down', 'left', 'right'] },
        width: { type: 'integer', description: 'resize: pixels' },
        height: { type: 'integer', description: 'resize: pixels' },
        seconds: { type: 'number', description: 'wait: at most this long' },
        full_page: { type: 'boolean', description: 'screenshot: not only what is in view' },
      },
      required: ['action'],
    },
    seldomUsed: true,
    summary: summaryOf,
    preview: (args) => ({ type: 'command', command: args.url ?? summaryOf(args) }),
    judgedAs: async (args, context) =>
      (await previews()).calls.judge(args, sessions.of(context.session), context),
    execute: async (args, context) =>
      (await previews()).calls.run(args, sessions.of(context.session), context),
  };
}
