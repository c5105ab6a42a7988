import type { Translation } from '../translation';

export const terminals: Translation = {
  terminal: {
    open: '新しいターミナル',
    close: (title) => `${title} を閉じる`,
    find: 'ターミナル内を検索',
    splitRight: 'ターミナルを右に分割',
    splitDown: 'ターミナルを下に分割',
    closeSplit: '使用中のターミナルを閉じる',
    resize: 'ターミナルの大きさを変更',
    none: '開いているターミナルはありません',
    quote: '選択範囲または画面をエージェントに送る',
    followLink: (key) => `${key}+クリックで開く`,
    failed: 'ターミナルを表示できません',
  },
};
