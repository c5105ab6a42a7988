import type { Translation } from '../translation';

export const jobs: Translation = {
  jobs: {
    title: '后台作业',
    tab: (id, command) => `作业 ${id}：${command}`,
    close: (id) => `关闭作业 ${id}`,
    closeEnded: '关闭已结束的作业',
    stop: '停止',
    stopping: '正在停止…',
    stopJob: (id) => `停止作业 ${id}`,
    output: (id) => `作业 ${id} 的输出`,
    running: '运行中',
    exited: (status) => (status === 0 ? '已完成' : `退出状态 ${status}`),
    signalled: (signal) => `被 ${signal} 终止`,
    ends: {
      failed: '无法运行',
      lost: '因崩溃或重启而中断',
      closed: '在 Coppice 关闭时停止',
      user: '已被你停止',
      agent: '已被智能体停止',
      worktree: '已随其工作树停止',
      system: '已从 Coppice 之外停止',
      unguarded: '已停止：受保护的文件被替换',
    },
    hours: (hours, minutes) => `${hours} 小时 ${minutes} 分`,
    kept: 'Coppice 关闭后仍运行',
    portTaken: (port) => `（${port} 已被占用）`,
    sandbox: { inside: '在沙箱内', outside: '在沙箱外' },
    silent: '没有输出',
    cut: '未显示更早的输出。',
    failed: '无法显示输出',
  },
};
