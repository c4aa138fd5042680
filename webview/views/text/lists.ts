import { WORD_LISTS_FILE } from '../../../src/features/text/contract';
import { button } from '../../ui/controls';
import type { ViewContext } from '../view';

export const saveListsButton = ({ call }: ViewContext): HTMLElement =>
  button('Save word lists to edit…', async () =>
    call('saveFile', { name: WORD_LISTS_FILE, text: await call('wordLists', {}) }),
  );
