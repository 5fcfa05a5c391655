export type { Outcome } from '../../model/outcome.js';
export { startCheck as examine } from '../../monitor/check-run.js';
