import type { Translation } from '../translation';

export const memory: Translation = {
  memory: {
    title: '记忆',
    scope: '笔记范围',
    scopes: { project: (count) => `此项目（${count}）`, user: (count) => `所有项目（${count}）` },
    add: '添加笔记',
    text: '笔记内容',
    edit: '编辑笔记',
    delete: '删除笔记',
    deleted: '已删除：',
    undo: '撤销',
    said: (words) => `你说过：${words}`,
    learned: '从你的消息中学到',
    more: (count) => `再显示 ${count} 条`,
    empty: '还没有笔记',
    emptyHint: '以“记住”开头发送消息，新会话就会知道。',
    failed: '无法读取笔记',
    settings: {
      enabled: '把笔记提供给新会话，并保存我要求记住的内容',
      tidy: '每五轮从我的消息中学习一次',
    },
    folder: '笔记是以下位置的 Markdown 文件：',
  },
};
