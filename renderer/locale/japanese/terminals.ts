import type { Translation } from '../translation';

export const terminals: Translation = {
  terminal: {
    open: '新しいターミナル',
    close: (title) => `${title} を閉じる`,
    none: '開いているターミナルはありません',
    quote: '選択範囲または画面をエージェントに送る',
    followLink: (key) => `${key}+クリックで開く`,
    failed: 'ターミナルを表示できません',
  },
};
