import { formatsOf } from '../formats';

export const { date, exactCost, moment, number, roughCost } = formatsOf('ja');

export const files = (amount: number) => `${number(amount)} ファイル`;
