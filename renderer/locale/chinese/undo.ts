import type { Translation } from '../translation';
import { files, number } from './formats';

export const undo: Translation = {
  restore: {
    verbs: { undo: '撤销', redo: '重做', rewind: '回退' },
    rewindHere: '回退到这里',
    fork: '分叉',
    rewindLast: '回退到最后发送的消息',
    forkAll: '分叉此对话',
    stopFirst: '请先停止智能体',
    part: '回退范围',
    parts: { both: '文件和对话', files: '仅文件', conversation: '仅对话' },
    conversation: (dropped, regained) =>
      [
        dropped > 0 && `对话将减少 ${number(dropped)} 条消息。`,
        regained > 0 && `对话将恢复 ${number(regained)} 条消息。`,
      ]
        .filter(Boolean)
        .join('') || '对话保持不变。',
    noFiles: '没有文件更改。',
    noLines: '没有可显示的行。',
    permissions: ({ from, to }) => `权限 ${from} → ${to}`,
    doubtful: '可能属于他人',
    inDoubt: (amount) =>
      `命令运行期间，有 ${files(amount)}发生了更改。这可能是命令所为，也可能是你或其他程序所为。`,
    keep: (amount) => `保留这 ${files(amount)}`,
    butKeep: (verb, amount) => `${verb}，但保留这 ${files(amount)}`,
    all: (verb) => `全部${verb}`,
    outcomes: {
      restored: '恢复',
      merged: '恢复，保留之后的编辑',
      removed: '移除',
      recreated: '重建',
      left: '保留',
      conflict: '与之后的编辑重叠',
      replaced: '已被其他内容取代',
      pruned: '其检查点已丢失',
    },
    reversible: '此操作本身也可撤回。',
    allBut: (verb, amount) => `${verb}（${files(amount)}除外）`,
    done: {
      undo: '已撤销更改：',
      redo: '已重做更改：',
      rewind: '已回退：',
      revert: '已还原更改：',
    },
    files: (named, all) =>
      named.join('、') + (all > named.length ? ` 及另外 ${all - named.length} 个` : ''),
    takeBack: '撤回此操作',
    rewound: '对话已回退到这里。',
    returned: '回退已撤回。',
  },
};
