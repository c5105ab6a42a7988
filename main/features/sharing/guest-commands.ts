import type { CommandName } from '../../contract';
import { parseCommandLine } from '../../core/commands';
import { msg } from '../../core/text/phrase';
import { DIFF_SCOPES, type DiffScope } from '../changes/contract';
import { approvalFor, ConversationFilter, hidesImages, messageFor } from './conversation';
import { forbidden, type Guest } from './guest';
import { WITHHELD } from './output';
import type { CommandReach } from './reach';
import { NOT_SHARED } from './shared-files';

/** A command that is not here is refused to every guest, whatever its role in the contract. */
export const GUEST_COMMANDS: { [Name in CommandName]?: CommandReach<Name> } = {
  'sharing/welcome': { within: 'caller' },
  'session/figures': { within: 'session' },
  'session/page': {
    within: 'transcript',
    async filter(page, { sessionId }, guest) {
      const filter = new ConversationFilter(guest, await guest.rulesOf(sessionId));
      return { ...page, rows: await filter.rows(page.rows) };
    },
  },
  'session/image': {
    within: 'transcript',
    async check({ sessionId, entryId }, guest) {
      const denied = await (await guest.rulesOf(sessionId)).current();
      const { session, done } = await guest.needs.sessions.toRead(sessionId);
      if (await hidesImages(session.journal.log, entryId, denied).finally(done))
        throw forbidden(WITHHELD);
    },
  },
  'images/named': {
    within: 'transcript',
    async filter(images, { sessionId, source }, guest) {
      const denied = await (await guest.rulesOf(sessionId)).current();
      // An image may be a program's output, and there is no telling what it shows.
      if (denied.coversOutput) return [];
      const [entryId = '', block] = source.split(':');
      if (block === undefined) {
        const { session, done } = await guest.needs.sessions.toRead(sessionId);
        if (await hidesImages(session.journal.log, entryId, denied).finally(done)) return [];
      }
      const hidden = await Promise.all(images.map(({ file }) => denied.covers(file)));
      return images.filter((_image, index) => !hidden[index]);
    },
  },
  'changes/diff': {
    within: 'session',
    check: ({ sessionId, scope, path }, guest) => checkChanged(guest, sessionId, [scope], path),
  },

  'changes/images': {
    within: 'session',
    async check({ sessionId, scope, path }, guest) {
      await checkChanged(guest, sessionId, [scope], path);
      const { coversOutput } = await (await guest.rulesOf(sessionId)).current();
      if (coversOutput) throw forbidden(WITHHELD);
    },
  },
  'files/read': {
    within: 'session',
    async check({ sessionId, path, encoding }, guest) {
      // Read in a wrong encoding, a key would not be masked, and could still be worked out.
      if (encoding !== undefined || !(await (await guest.filesOf(sessionId)).shows(path)))
        throw forbidden(NOT_SHARED);
    },
    async filter(content, { sessionId }, guest) {
      // A command may have put a link in the file's place meanwhile.
      const { leadsTo } = content;
      if (leadsTo !== undefined && !(await (await guest.filesOf(sessionId)).shows(leadsTo)))
        throw forbidden(NOT_SHARED);
      // A guess at a masked key could be tried against the version.
      return content.kind === 'text' ? { ...content, version: '', isReadOnly: true } : content;
    },
  },
  'files/find': {
    within: 'session',
    filter: async (paths, { sessionId }, guest) => (await guest.filesOf(sessionId)).among(paths),
  },
  'files/existing': {
    within: 'session',
    filter: async (paths, { sessionId }, guest) => (await guest.filesOf(sessionId)).among(paths),
  },
  'comments/begin': {
    within: 'session',
    // A thread tells whether its quote is in the file, so it is only for files that they may see.
    check: ({ sessionId, path }, guest) => checkChanged(guest, sessionId, DIFF_SCOPES, path),
  },
  'comments/add': { within: 'session' },
  'comments/delete': { within: 'session' },
  'comments/resolve': { within: 'session' },
  'review/signOff': { within: 'session' },
  'proposal/add': { within: 'session', check: refuseCommands },
  'proposal/drop': { within: 'caller' },

  'session/send': { within: 'session', check: refuseCommands },
  'session/continue': { within: 'session' },
  // Comments that a driver has sent are their message, but may quote a file that they cannot see.
  'session/stop': {
    within: 'session',
    async filter(drafts, { sessionId }, guest) {
      const denied = await (await guest.rulesOf(sessionId)).current();
      return Promise.all(drafts.map((draft) => messageFor(draft, denied)));
    },
  },
  'queue/take': {
    within: 'session',
    filter: async (draft, { sessionId }, guest) =>
      messageFor(draft, await (await guest.rulesOf(sessionId)).current()),
  },
  'comments/send': { within: 'session' },
  'subagent/message': { within: 'session', check: refuseCommands },
  'subagent/background': { within: 'session' },
  'subagent/stop': { within: 'session' },
  'agentQuestion/answer': {
    within: 'session',
    async check({ sessionId, questionId, unattended }, guest) {
      if (unattended) throw forbidden(msg`Only the owner may answer "${'unattended'}".`);
      const session = await guest.needs.sessions.get(sessionId);
      const question = session.agentQuestions.waiting.find(({ id }) => id === questionId);
      if (question && !guest.seesApproval(question, session))
        throw forbidden(msg`Another agent asks that.`);
    },
  },
  'approval/answer': {
    within: 'session',
    async check({ sessionId, approvalId, decision }, guest) {
      if (decision !== 'allow' && decision !== 'deny')
        throw forbidden(msg`Only the owner may answer "${decision}".`);
      const session = await guest.needs.sessions.get(sessionId);
      const approval = session.approvals.waiting.find(({ id }) => id === approvalId);
      if (!approval) return;
      if (!guest.seesApproval(approval, session)) throw forbidden(msg`Another agent asks that.`);
      const denied = await (await guest.rulesOf(sessionId)).current();
      if (decision === 'allow' && (await approvalFor(approval, guest, denied)).isForOwner) {
        const reach = msg`It leaves the sandbox or the workspace, or concerns a protected file.`;
        throw forbidden(msg`Only the owner may allow this. ${reach}`);
      }
    },
  },
};

function refuseCommands({ text }: { text: string }): void {
  if (parseCommandLine(text)) throw forbidden(msg`Only the owner may run commands.`);
}

async function checkChanged(
  guest: Guest,
  sessionId: string,
  scopes: readonly DiffScope[],
  path: string,
): Promise<void> {
  const rules = await guest.rulesOf(sessionId);
  for (const scope of scopes) {
    const review = guest.needs.diffs.of(rules.session, scope);
    const file = await review.file(path).catch(() => undefined);
    if (!file) continue;
    if (await (await rules.current()).coversChange(file, () => review.deleted()))
      throw forbidden(WITHHELD);
    return;
  }
  throw forbidden(msg`${path} has no changes.`);
}
