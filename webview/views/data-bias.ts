import { dataBiasDocument } from '../../src/features/data-bias/document';
import { type View, showing } from './view';

export const dataBias: View = (view) =>
  showing(view, async (task) => dataBiasDocument(await view.call('dataBias', {}, task)));
