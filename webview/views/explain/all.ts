import type { Views } from '../view';
import { explain } from './explain';

export const explainViews: Views = {
  explain: { tab: 'Explain', title: 'Rows', render: explain },
};
