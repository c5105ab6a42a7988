import type { Translation } from '../translation';

export const checks: Translation = {
  checks: {
    title: '检查',
    run: '运行检查',
    stop: '停止',
    states: {
      waiting: '检查排队中',
      running: '正在检查…',
      passed: '检查通过',
      failed: '检查失败',
      unprepared: '准备不足，无法检查',
      stale: '检查后有更改',
    },
    took: (duration, when) => `用时 ${duration}，${when}`,
    output: '检查的输出',
    printed: '输出',
    silent: '没有任何输出。',
    unset: '未设置检查',
    unsetText: '工作没问题时就会通过的命令，例如项目的测试。',
    command: '检查命令',
    saveAndRun: '保存并运行',
  },
};
