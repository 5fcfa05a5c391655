// Styles are modules, so that tsc alone puts them in dist.
import { chartStyle } from './chart.js';
import { findingStyle } from './finding.js';
import { pageStyle } from './page.js';
import { printStyle } from './print.js';
import { profileStyle } from './profile.js';
import { tableStyle } from './table.js';
import { theme } from './theme.js';

export const STYLES = theme + pageStyle + findingStyle + chartStyle + tableStyle + profileStyle + printStyle;
