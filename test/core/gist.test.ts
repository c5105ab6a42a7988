import { expect, test } from 'vitest';
import { asTitle, gistOf } from '../../main/core/text/gist';
import { nameFrom } from '../../main/engine/workspace/worktree-names';

const TRACE = `Traceback (most recent call last):
  File "/srv/shop/cart.py", line 12, in total
    return sum(prices)
KeyError: 'price'`;
const LOG = Array.from({ length: 500 }, (_, at) => `2026-01-02 10:00:00 INFO request ${at}`).join(
  '\n',
);

test.each([
  ['Fix the cart', 'Fix the cart', 'fix-cart'],
  ['Hello', 'Hello', 'hello'],
  [
    'Please could you\nadd a dark theme to the settings page?',
    'Add a dark theme to the settings page',
    'add-dark-theme-settings',
  ],
  [
    'Hi! Could you please speed up the search? It takes 4 s.',
    'Speed up the search',
    'speed-search',
  ],
  ['Why is the build slow?', 'Why is the build slow?', 'build-slow'],
  [
    '## Rename `getUser`, e.g. To fetchUser.\n\nDetails',
    'Rename getUser, e.g. To fetchUser',
    'rename-getuser-fetchuser',
  ],
  [
    'Add retries with a growing pause to every request that the billing client sends',
    'Add retries with a growing pause to every request that the…',
    'add-retries-growing-pause',
  ],
  ['Tidy /home/ada/work/shop/src/checkout/total.ts', 'Tidy total.ts', 'tidy-total'],
  ['https://github.com/acme/shop/issues/412', 'shop#412', 'shop-412'],
  [
    'Fix https://ada:pw@www.example.com/docs/login?token=abc.',
    'Fix example.com/login',
    'fix-example-login',
  ],
  [TRACE, "KeyError: 'price'", 'keyerror-price'],
  [`Fix this:\n${TRACE}`, "Fix this: KeyError: 'price'", 'fix-keyerror-price'],
  [`${LOG}\n\nLog less in production`, 'Log less in production', 'log-less-production'],
  ['```js\nconst total = 1\n```\nMake the total exact', 'Make the total exact', 'make-total-exact'],
  [
    'お疲れ様です。ログイン画面のバグを修正してください。テストも。',
    'ログイン画面のバグを修正',
    'ログイン-画面-バグ-修正',
  ],
  ['你好，请帮我修复登录页面的错误，谢谢。', '修复登录页面的错误', '修复-登录-页面-错误'],
  ['请求超时需要重试', '请求超时需要重试', '请求-超时-需要-重试'],
  ['???', '???', 'agent'],
])('message %# gives a title and a name', (message, title, name) => {
  expect([asTitle(gistOf(message)), nameFrom(message)]).toEqual([title, name]);
});

test('a title in wide characters is no wider than another', () => {
  expect(asTitle('画'.repeat(50))).toBe(`${'画'.repeat(30)}…`);
});
