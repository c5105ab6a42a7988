import type { Translation } from '../translation';

export const agents: Translation = {
  agents: {
    agent: 'エージェント',
    own: 'Coppice',
    lacks: { adapter: 'アダプターが必要', missing: '未インストール' },
    runs: (name: string) => `エージェント ${name} を選ぶと、サンドボックスなしでこれを実行します`,
    ownModel: 'エージェント側の設定',
  },
};
