import type { Translation } from '../translation';

export const terminals: Translation = {
  terminal: {
    open: '新建终端',
    close: (title) => `关闭 ${title}`,
    find: '在终端中查找',
    splitRight: '向右拆分终端',
    splitDown: '向下拆分终端',
    closeSplit: '关闭正在使用的终端',
    resize: '调整终端大小',
    none: '没有打开的终端',
    quote: '将所选内容或整屏发送给智能体',
    followLink: (key) => `${key}+单击打开`,
    failed: '无法显示终端',
  },
};
