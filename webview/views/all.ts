import type { ViewName } from '../../src/protocol/panel';
import { explain } from './explain';
import { fairness } from './fairness';
import { overview } from './overview';
import { proxies } from './proxies';
import type { View } from './view';

export const VIEWS: Record<ViewName, { title: string; render: View }> = {
  overview: { title: 'Overview', render: overview },
  fairness: { title: 'Fairness', render: fairness },
  proxies: { title: 'Proxies', render: proxies },
  explain: { title: 'Explain', render: explain },
};
