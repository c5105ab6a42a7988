// Finds the element that a model means.
import type { Frame, Locator, Page } from 'playwright-core';
import { pause } from '../../core/timing';

type Role = Parameters<Frame['getByRole']>[0];

const REFERENCE = /^(?:ref[=:] ?|@)?((?:f\d+)?e\d+)$|\[(?:ref=)?((?:f\d+)?e\d+)\]/;
/** As a line of the snapshot has it. */
const ROLE_AND_NAME = /^(?:- )?([a-z]+) "(.*)"$/;
const CONTROLS: Role[] = [
  ...([
    'button',
    'link',
    'textbox',
    'searchbox',
    'combobox',
    'checkbox',
    'radio',
    'switch',
  ] as const),
  ...(['tab', 'menuitem', 'option', 'listbox', 'slider', 'spinbutton', 'treeitem'] as const),
];
/** What a page draws just after an action is waited for. */
const TRIES = { count: 5, betweenMs: 400 };

export async function locate(page: Page, given: string, signal: AbortSignal): Promise<Locator> {
  const target = given.trim();
  const [, plain, bracketed] = REFERENCE.exec(target) ?? [];
  const reference = plain ?? bracketed;
  if (reference) {
    const element = page.locator(`aria-ref=${reference}`);
    if ((await element.count().catch(() => 0)) === 1) return element;
    throw new Error(`The page has no ${reference} now. Take a ref from the snapshot below.`);
  }
  for (let tries = 0; tries < TRIES.count && !signal.aborted; tries++) {
    for (const reading of readingsOf(target)) {
      const inFrames = page.frames().map((frame) => reading(frame).filter({ visible: true }).all());
      const found = (await Promise.all(inFrames.map((each) => each.catch(() => [])))).flat();
      if (found.length > 1)
        throw new Error(
          `${found.length} elements match "${target}". Take a ref from the snapshot below.`,
        );
      if (found[0]) return found[0];
    }
    await pause(TRIES.betweenMs, signal);
  }
  throw new Error(`Nothing visible is named "${target}". Take a ref from the snapshot below.`);
}

/** From the most exact to the loosest. */
function readingsOf(target: string): ((frame: Frame) => Locator)[] {
  const [, role, name] = ROLE_AND_NAME.exec(target) ?? [];
  if (role) return [(frame) => frame.getByRole(role as Role, { name, exact: true })];
  const byName = (exact: boolean) => [
    (frame: Frame) =>
      CONTROLS.map((each) => frame.getByRole(each, { name: target, exact })).reduce((all, more) =>
        all.or(more),
      ),
    (frame: Frame) =>
      frame.getByLabel(target, { exact }).or(frame.getByPlaceholder(target, { exact })),
    (frame: Frame) => frame.getByText(target, { exact }).or(frame.getByAltText(target, { exact })),
  ];
  // The user may have pointed at it, which gives the model a selector.
  return [...byName(true), ...byName(false), (frame) => frame.locator(`css=${target}`)];
}
