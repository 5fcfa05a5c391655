export * from '../advice/steps.js';
export const ENTER_NODE = { text: 'Open a root shell on the node.' };
