// What a link to a skill names.
import { msg, PhrasedError } from '../../../core/text/phrase';

export const PUBLIC_GITHUB = 'https://github.com';

export interface Link {
  /** `owner/name`. */
  repository: string;
  /** A branch, tag or commit, then a path. A branch may have slashes, so only GitHub can part them. */
  route: string[];
  /** From a skills.sh link, which gives no path. */
  skill?: string;
}

const NAME = /^(?!\.+$)[\w.-]{1,100}$/;
const LONGEST_LINK = 1000;

export function parseLink(written: string, github: URL): Link {
  const refusal = new PhrasedError(
    msg`That is no link to a skill. Use ${github.origin}/OWNER/REPO/tree/BRANCH/FOLDER or https://skills.sh/OWNER/REPO/SKILL.`,
  );
  const address = written.trim().replace(/^(?!https?:\/\/)/i, 'https://');
  if (address.length > LONGEST_LINK || !URL.canParse(address)) throw refusal;
  const url = new URL(address);
  const host = url.host.replace(/^www\./, '');
  const [owner = '', name = '', ...rest] = segmentsOf(url) ?? [];
  const repository = `${owner}/${name.replace(/\.git$/, '')}`;
  if (!repository.split('/').every((part) => NAME.test(part))) throw refusal;

  // Every link is looked up on the one server of the settings, which may be a mirror.
  if (host === 'skills.sh' && rest.length <= 1) return { repository, route: [], skill: rest[0] };
  if (host === 'raw.githubusercontent.com') return { repository, route: withoutRefs(rest) };
  if (host !== github.host && host !== 'github.com') throw refusal;
  const [view = 'tree', ...route] = rest;
  if (!['tree', 'blob', 'raw'].includes(view)) throw refusal;
  return { repository, route: withoutRefs(route) };
}

function segmentsOf({ pathname }: URL): string[] | undefined {
  try {
    const segments = decodeURIComponent(pathname).split('/').filter(Boolean);
    return segments.some((segment) => /^\.\.?$/.test(segment)) ? undefined : segments;
  } catch {
    return undefined;
  }
}

function withoutRefs(route: string[]): string[] {
  return route[0] === 'refs' ? route.slice(2) : route;
}
