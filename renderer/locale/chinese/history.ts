import type { Translation } from '../translation';
import { number } from './formats';

export const history: Translation = {
  history: {
    keys: { find: '在此对话中查找', search: '搜索所有会话' },
    archived: '已归档',
    resume: '恢复会话',
    archiveOf: (amount) => `${number(amount)} 个已归档`,
    notStarted: '此会话在有消息之前不会保存。',
    menu: {
      label: '会话操作',
      find: '查找…',
      rename: '重命名…',
      archive: '归档',
      unarchive: '取消归档',
      export: '导出为 Markdown',
      delete: '删除…',
    },
    rename: {
      title: '重命名会话',
      field: '标题',
      hint: '留空则根据第一条消息生成标题。',
      suggest: '让模型拟定',
      suggesting: '正在询问…',
    },
    deletion: {
      title: '删除会话',
      question: (title, size) => `“${title}”及其保存的输出（${size}）将被永久删除。`,
      files: '你的文件保持不变，但它对文件所做的更改将无法再撤销。',
      worktree: (name) => `其工作树 ${name} 会保留。/worktree remove ${name} 可将其移除。`,
      worktreeWithWork: (name) =>
        `其工作树 ${name} 会保留，其中有尚未合入的工作。/worktree enter ${name} 可继续。`,
      size: (bytes) =>
        bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Math.round(bytes / 1e6))} MB`,
      archive: '改为归档',
      confirm: '删除',
    },
    search: {
      field: '要搜索的词',
      scope: '搜索范围',
      scopes: { all: '全部', project: '此项目', archived: '已归档' },
      results: '会话',
      searching: '正在搜索…',
      found: (amount) => `${number(amount)} 个会话`,
      nothing: '没有会话包含这些词。',
      none: '这里没有会话。',
      more: '显示更多',
      rows: (amount) => `${number(amount)} 处`,
      sources: {
        user: '你',
        assistant: '智能体',
        thinking: '思考',
        tool: '工具',
        output: '保存的输出',
        summary: '摘要',
        notice: '通知',
      },
    },
    find: {
      place: (place, total, hasMore) => `${number(place)} / ${number(total)}${hasMore ? '+' : ''}`,
      none: '无匹配',
      previous: '上一个匹配',
      next: '下一个匹配',
      close: '关闭查找',
    },
  },
};
