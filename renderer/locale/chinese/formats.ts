import { formatsOf } from '../formats';

export const { date, exactCost, moment, number, roughCost } = formatsOf('zh-CN');

export const files = (amount: number) => `${number(amount)} 个文件`;
