import { msg } from '../../core/text/phrase';

export const messages = {
  cleared: msg`The checklist is cleared.`,
  noGoal: msg`This session has no goal. Set one with /goal and its text.`,
  statuses: { active: msg`Goal`, paused: msg`Paused goal`, done: msg`Finished goal` },
  verbs: {
    pause: msg`Set it aside`,
    resume: msg`Go on with it`,
    done: msg`Mark it as reached`,
    clear: msg`Remove it`,
  },
};
