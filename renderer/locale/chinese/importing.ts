import type { Translation } from '../translation';

export const importing: Translation = {
  importing: {
    title: '从其他智能体导入',
    looking: '正在查看其他智能体保存的内容…',
    nothing: '没有可导入的内容',
    lookedFor:
      'Coppice 查找了 Claude Code、Codex、Claude Desktop 和 Cursor 的 MCP 服务器、项目中 Conductor 的脚本，以及 Claude Code 和 Codex 的会话。',
    lead: '选择要由 Coppice 接管的内容。其他智能体的文件不会被修改。',
    done: '完成。导入的会话列在各自的项目下，搜索可在所有项目中找到它们。',
    inPlace: 'Claude Code 的规则、钩子、命令和指令无需导入：会从原位置读取。',
    later: '以后也可以从命令面板进行。',
    notNow: '暂不',
    take: '导入',
    working: '正在导入…',
    kinds: { server: 'MCP 服务器', script: '工作树脚本', sessions: '会话' },
    states: { imported: '已导入', present: '已存在', left_out: '未导入' },
    sessions: (amount) => `${amount.toLocaleString('zh')} 个会话`,
  },
};
