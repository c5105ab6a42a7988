import type { Translation } from '../translation';

export const agents: Translation = {
  terminalAgent: {
    command: '命令…',
    commandHint: '任意智能体，在终端中运行',
    commandLabel: '命令',
    inTerminal: '在终端中运行',
    unguarded: '按原样运行：Coppice 的沙箱和规则不起作用。',
    start: '启动',
    startAgain: '重新启动',
    stopHint: '结束该程序及其启动的所有进程',
    notRunning: '程序未在运行',
    starting: '正在启动…',
    ended: '程序已结束。',
    waits: '将在它下次停顿时输入：',
    message: '要输入的消息',
  },
  agents: {
    agent: '智能体',
    own: 'Coppice',
    lacks: { adapter: '需要适配器', missing: '未安装' },
    runs: (name: string) => `选择智能体 ${name} 时，在沙箱外运行此命令`,
    ownModel: '由其自行决定',
  },
};
