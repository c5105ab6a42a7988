// The one place where the page touches the engine's code, and it takes only types.
export type * from '../../main/contract';
