import type { Translation } from '../translation';

export const agents: Translation = {
  agents: {
    agent: '智能体',
    own: 'Coppice',
    lacks: { adapter: '需要适配器', missing: '未安装' },
    runs: (name: string) => `选择智能体 ${name} 时，在沙箱外运行此命令`,
    ownModel: '由其自行决定',
  },
};
