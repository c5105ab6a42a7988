import type { Translation } from '../translation';
import { files, roughCost } from './formats';

export const board: Translation = {
  board: {
    answer: '回答',
    more: '更多操作',
    startAnyway: '跳过准备直接开始',
    notBegun: '智能体还没有收到你的消息。',
    begin: '立即开始',
    title: '看板',
    project: '项目',
    allProjects: '所有项目',
    race: '竞赛…',
    worktrees: '工作树',
    columns: { needs_you: '等你处理', working: '工作中', ready: '待审阅', landed: '已合入' },
    nobody: {
      needs_you: '没有需要你处理的',
      working: '没有智能体在工作',
      ready: '没有待审阅的',
      landed: '还没有合入任何内容',
    },
    emptyTitle: '还没有智能体',
    emptyText: '可以同时启动多个。每个都有自己的工作树，并在其工作合入前显示在这里。',
    continueAll: '全部继续',
    continue: '继续',
    landAll: '全部合入',
    review: '审阅',
    readPlan: '查看计划',
    moreAnswers: '更多…',
    dismiss: '从看板移除',
    onMachine: (what, machine) => `${what} · ${machine}`,
    inFolder: (project) => `位于 ${project}`,
    setUpFailed: '工作树准备失败',
    unchanged: '没有更改',
    files,
    waiting: (time) => `已等待 ${time}`,
    cost: roughCost,
    elapsed(seconds) {
      if (seconds < 60) return `${seconds} 秒`;
      const minutes = Math.floor(seconds / 60);
      return minutes < 60
        ? `${minutes} 分钟`
        : `${Math.floor(minutes / 60)} 小时 ${minutes % 60} 分`;
    },
    total: (all, working) => `${all} 个智能体 · ${working} 个工作中`,
    failedFor: (title, problem) => `${title}：${problem}`,
  },
};
