// Pointing at an element, with the inspector's own highlight. The page sees neither the mouse nor the click.
import { isObject } from '../../core/json';
import type { ImageBlock } from '../../core/messages';
import type { Surface } from './chromium';
import type { PointedElement } from './contract';
import { withFileAddresses } from './file-pages';

const LONGEST = { selector: 500, html: 4000, styles: 2000 };
const MARGIN = 8;
const green = (a: number) => ({ r: 110, g: 180, b: 90, a });
const HIGHLIGHT = {
  showInfo: true,
  contentColor: green(0.35),
  paddingColor: green(0.2),
  borderColor: green(0.7),
};

const STYLES = [
  ...['display', 'position', 'width', 'height', 'margin', 'padding', 'gap', 'flex-direction'],
  ...['justify-content', 'align-items', 'grid-template-columns', 'color', 'background-color'],
  ...['background-image', 'font-family', 'font-size', 'font-weight', 'line-height', 'text-align'],
  ...['border', 'border-radius', 'box-shadow', 'opacity', 'overflow', 'z-index'],
];

/** Runs in the page, on the node. The selector is the shortest path that matches it alone. */
const DESCRIBE = `function (names) {
  const element = this.nodeType === 1 ? this : (this.parentElement ?? this.element);
  const root = element.getRootNode();
  const steps = [];
  for (let at = element; at; at = at.parentElement) {
    const testId = at.getAttribute('data-testid');
    const classes = [...at.classList].slice(0, 3).map((name) => '.' + CSS.escape(name));
    let step = CSS.escape(at.localName) + classes.join('');
    if (testId) step = '[data-testid="' + CSS.escape(testId) + '"]';
    if (at.id) step = '#' + CSS.escape(at.id);
    const siblings = [...at.parentNode.children];
    if (siblings.filter((each) => each.matches(step)).length > 1)
      step += ':nth-child(' + (siblings.indexOf(at) + 1) + ')';
    steps.unshift(step);
    if (root.querySelectorAll(steps.join(' > ')).length === 1) break;
  }
  const computed = getComputedStyle(element);
  const unset = /^(none|normal|auto|static|visible|row|start|0px( none .*)?|rgba\\(0, 0, 0, 0\\))$/;
  const styles = names
    .map((name) => [name, computed.getPropertyValue(name)])
    .filter(([name, value]) => value && !unset.test(value) && name + value !== 'opacity1')
    .map(([name, value]) => name + ': ' + value.slice(0, 200) + ';');
  const html = element.outerHTML.slice(0, ${LONGEST.html + 1});
  return { selector: steps.join(' > '), html, styles: styles.join('\\n') };
}`;

/** Resolves to `null` if the signal aborts, or the user presses Escape. */
export async function point(surface: Surface, signal: AbortSignal): Promise<PointedElement | null> {
  const { protocol, page } = surface;
  let settle: (chosen?: { backendNodeId: number }) => void = () => undefined;
  const choice = new Promise<Parameters<typeof settle>[0]>((resolve) => (settle = resolve));
  const giveUp = () => settle();
  signal.addEventListener('abort', giveUp);
  protocol.on('Overlay.inspectNodeRequested', settle).on('Overlay.inspectModeCanceled', giveUp);
  try {
    await protocol.send('DOM.enable');
    await protocol.send('Overlay.enable');
    await protocol.send('Overlay.setInspectMode', {
      mode: 'searchForNode',
      highlightConfig: HIGHLIGHT,
    });
    const node = await choice;
    await protocol.send('Overlay.disable');
    if (!node) return null;
    const { backendNodeId } = node;
    const { object } = await protocol.send('DOM.resolveNode', { backendNodeId });
    const { result } = await protocol.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: DESCRIBE,
      arguments: [{ value: STYLES }],
      returnByValue: true,
    });
    const part = (name: keyof typeof LONGEST) => {
      const text: unknown = isObject(result.value) && result.value[name];
      if (typeof text !== 'string') return '';
      return text.length > LONGEST[name] ? `${text.slice(0, LONGEST[name]).toWellFormed()}…` : text;
    };
    return {
      url: withFileAddresses(page.url()),
      selector: part('selector'),
      html: part('html'),
      styles: part('styles'),
      picture: await pictureOf(surface, backendNodeId).catch(() => null),
    };
  } catch (error) {
    if (signal.aborted) return null;
    throw error;
  } finally {
    protocol.off('Overlay.inspectNodeRequested', settle).off('Overlay.inspectModeCanceled', giveUp);
    await protocol.send('DOM.disable').catch(() => undefined);
  }
}

/** Of the part that is in view. */
async function pictureOf({ protocol, page }: Surface, backendNodeId: number): Promise<ImageBlock> {
  const { border } = (await protocol.send('DOM.getBoxModel', { backendNodeId })).model;
  const span = (axis: number) => {
    const corners = border.filter((_value, index) => index % 2 === axis);
    const start = Math.max(0, Math.floor(Math.min(...corners)) - MARGIN);
    return [start, Math.ceil(Math.max(...corners)) + MARGIN - start] as const;
  };
  const [[x, width], [y, height]] = [span(0), span(1)];
  const bytes = await page.screenshot({ clip: { x, y, width, height } });
  return { type: 'image', mediaType: 'image/png', data: bytes.toString('base64') };
}
