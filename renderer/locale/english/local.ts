export const local = {};
