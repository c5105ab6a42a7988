import type { Translation } from '../translation';
import { files } from './formats';

export const race: Translation = {
  race: {
    title: '竞赛',
    explanation: '每次尝试得到同样的任务和各自的工作树，再由检查来排名。',
    noCheck: '未设置检查，因此只按差异和费用排名。可在“工作树”中设置。',
    firstMessage: '任务',
    attempt: (place) => `尝试 ${place}`,
    addAttempt: '添加尝试',
    dropAttempt: (place) => `移除尝试 ${place}`,
    mode: '模式',
    usualMode: '按照设置',
    base: '基础分支',
    start: '开始竞赛',
    of: (attempts) => `${attempts} 个尝试的竞赛`,
    compare: '比较',
    open: '打开',
    choose: '合入此项，归档其余',
    views: { changes: '更改', pages: '运行中的页面' },
    archiveAll: '全部归档',
    notStarted: '未能开始',
    flags: { changed_nothing: '没有更改', touched_tests: '改动了测试' },
    files,
  },
};
