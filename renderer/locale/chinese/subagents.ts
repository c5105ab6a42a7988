import type { Translation } from '../translation';
import { number } from './formats';

export const subagents: Translation = {
  subagents: {
    title: '子智能体',
    running: '工作中的子智能体',
    name: (agent, place) => (place === null ? agent : `任务 ${place} · ${agent}`),
    statuses: {
      waiting: '排队中',
      running: '工作中',
      done: '已完成',
      failed: '失败',
      stopped: '已停止',
      interrupted: '已中断',
    },
    inBackground: '在后台',
    needsYou: '等你处理',
    steps: (steps) => `${number(steps)} 步`,
    latestSteps: '最近的步骤',
    open: '打开其记录',
    report: '报告',
    toBackground: '转到后台运行',
    stop: '停止任务',
    review: '审阅',
    kept: (branch) => `其工作在工作树中，位于 ${branch}。`,
    message: '给任务的消息',
    tell: '给它发消息…',
    resume: '发送消息让它继续…',
    send: '发送',
  },
};
