import type { Translation } from '../translation';
import { files, number } from './formats';

export const changes: Translation = {
  changes: {
    files,
    layout: '差异布局',
    unified: '合并',
    split: '并排',
    foldAll: '折叠或展开所有文件',
    none: '没有更改',
    scope: '更改范围',
    since: (base) => `自 ${base} 以来`,
    scopes: { review: '自上次审阅以来', turn: '上一轮', session: '此会话', uncommitted: '未提交' },
    noneText: {
      base: '此分支将给基础分支带来的更改会实时显示在这里。',
      review: '自你上次审阅以来没有变化。',
      turn: '最近一轮的更改会实时显示在这里。',
      session: '此智能体的更改会实时显示在这里。',
      uncommitted: '与上次提交的差异会实时显示在这里。',
    },
    viewed: '已查看',
    revertFile: (path) => `还原 ${path}`,
    revertHunk: '还原区块',
    deleting: {
      title: '要删除此文件吗？',
      added: (path) => `${path} 是新文件，还原会将其删除。`,
      renamed: (path, from) => `还原会删除 ${path} 及其编辑，并恢复 ${from}。`,
      remedy: '/redo 可将其恢复。',
      confirm: '删除文件',
    },
    outside: (amount, paths) =>
      `此文件夹之外有 ${files(amount)}被更改：${paths.join('、')}` +
      (amount > paths.length ? '、…' : ''),
    undoTurn: '撤销上一轮',
    failed: '无法读取更改',
    notLive: '未监视此文件夹，因此只在智能体操作时更新。',
    omitted: (amount) => `另有 ${files(amount)}未显示。`,
    unchanged: (amount) => `${number(amount)} 行未更改`,
    noNewline: '文件末尾没有换行符',
    cut: (amount) => `… 还有 ${number(amount)} 个字符`,
    sameLines: '没有行被更改。',
    renamedFrom: (path) => `原为 ${path}`,
    statuses: { added: '新增', untracked: '新增', deleted: '已删除', renamed: '已重命名' },
    opaque: {
      binary: '二进制文件。',
      huge: '超过 2 MB，过大而无法显示。',
      repository: '这是一个独立的仓库。',
      ignored: 'git 会忽略此文件。可在撤销的预览中查看其内容。',
      withheld: '不向访客显示：此文件受读取规则限制。',
      unreadable: '无法读取该文件。',
      folder: '这是一个文件夹。',
      permissions: '仅权限发生了更改。',
    },
  },
};
