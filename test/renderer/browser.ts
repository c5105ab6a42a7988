// The little of a browser that the state classes touch. It must be imported before they are.
import { beforeEach } from 'vitest';

export const stored = new Map();
const queries = [];
let width = 1600;

const matches = (query) => width < Number(/width < (\d+)px/.exec(query)?.[1]);

export function resizeTo(pixels) {
  width = pixels;
  for (const { query, listener } of queries) listener({ matches: matches(query) });
}

Object.assign(globalThis, {
  localStorage: {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, text) => stored.set(key, text),
    removeItem: (key) => stored.delete(key),
  },
  matchMedia: (query) => ({
    matches: matches(query),
    addEventListener: (_type, listener) => queries.push({ query, listener }),
  }),
  addEventListener() {},
  requestAnimationFrame: (draw) => setTimeout(draw),
  document: { hasFocus: () => true },
});

beforeEach(() => {
  stored.clear();
  resizeTo(1600);
});
