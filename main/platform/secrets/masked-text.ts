// Shows a mixed file with markers in place of its secrets, and takes edits of that text.
import type { DecodedText, Replacement } from '../../core/tools';
import { secretsIn, type Format } from './formats';
import { replaceSpans, type Span } from './spans';

export const SECRET_MARKER = /\[hidden secret \d+\]/;
const MARKERS = new RegExp(SECRET_MARKER, 'g');
const ADVICE =
  'That marker stands for a secret that is hidden from you. Keep it once, under the same key and ' +
  'for the same host, and edit around it. Otherwise ask the user to make this change.';

export function maskSecrets(format: Format, text: string): string {
  return masking(text, secretsIn(format, text)).masked;
}

/** A change may not drop a secret, or move it to where it would show or be sent to another host. */
export function withSecretsMasked(
  find: (text: string) => Span[],
  decoded: DecodedText,
): DecodedText {
  const { masked, hidden } = masking(decoded.text, find(decoded.text));
  if (hidden.size === 0) return decoded;
  return {
    ...decoded,
    text: masked,
    replace(replacements) {
      const textAt = (_old: string, _span: Span, at: number) => replacements[at]?.text ?? '';
      const edited = replaceSpans(masked, [...replacements], textAt);
      const markers = [...edited.matchAll(MARKERS)].filter(([marker]) => hidden.has(marker));
      const places = markers.map(({ 0: marker, index }) => ({
        start: index,
        end: index + marker.length,
      }));
      const real = replaceSpans(edited, places, (marker) => hidden.get(marker)?.secret ?? marker);
      const found = find(real);

      let shift = 0;
      const kept = markers.flatMap(({ 0: marker, index }) => {
        const { secret = '', span } = hidden.get(marker) ?? {};
        const start = index + shift;
        shift += secret.length - marker.length;
        const now = found.find(
          (each) => each.start === start && each.end === start + secret.length,
        );
        return now && now.host === span?.host && now.registry === span?.registry ? marker : [];
      });
      for (const marker of hidden.keys()) {
        const uses = markers.filter(([each]) => each === marker).length;
        if (uses === 1 && kept.includes(marker)) continue;
        throw new Error(`Nothing was changed: that would drop or move "${marker}". ${ADVICE}`);
      }
      return decoded.replace([changedLines(decoded.text, real)]);
    },
  };
}

function masking(text: string, secrets: Span[]) {
  const hidden = new Map<string, { secret: string; span: Span }>();
  let number = 0;
  const masked = replaceSpans(text, secrets, (secret, span) => {
    let marker;
    do marker = `[hidden secret ${++number}]`;
    while (text.includes(marker));
    hidden.set(marker, { secret, span });
    return marker;
  });
  return { masked, hidden };
}

/** From the first line that differs to the last, so that the others keep their bytes. */
function changedLines(before: string, after: string): Replacement {
  const [a, b] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)];
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (tail < most - head && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return {
    start: a.slice(0, head).join('').length,
    end: a.slice(0, a.length - tail).join('').length,
    text: b.slice(head, b.length - tail).join(''),
  };
}
