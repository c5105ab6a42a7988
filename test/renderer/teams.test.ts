import { expect, test } from 'vitest';
import { withLeads } from '../../renderer/teams/teams';

test('Land all takes along a lead that has no work of its own, unless that is busy', () => {
  const worktree = (name, base) => ({ name, branch: `coppice/${name}`, base });
  const [lead, other] = [worktree('lead', 'main'), worktree('other', 'main')];
  const ada = worktree('ada', 'coppice/lead');
  expect(withLeads([ada], [lead, other, ada])).toEqual(['ada', 'lead']);
  expect(withLeads([ada], [other, ada])).toEqual(['ada']);
});
