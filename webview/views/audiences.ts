import { audienceDocument, savedReasonsSentence } from '../../src/features/audiences/document';
import { capitalized } from '../../src/present/format';
import { markdownOf } from '../../src/present/markdown';
import { AUDIENCES, type Audience } from '../../src/features/audiences/contract';
import { button, dropdown } from '../ui/controls';
import { article } from '../ui/document';
import { aside, notice, toolbar } from '../ui/dom';
import { slot } from '../ui/loading';
import type { View } from './view';
import { startedPicker } from './explain/one-row';

const SEES: Record<Audience, string> = {
  applicant: 'Their principal reasons and their own values; no scores, weights or cut-offs.',
  regulator: 'What the model relies on, and results by group; no individual rows.',
  developer: 'Everything. Keep it within the team.',
};

export const audiences: View = (view) => {
  let audience: Audience = AUDIENCES[0];
  const picker = startedPicker(
    view,
    async (row, task) => {
      const { content, notes } = await view.call('exportFor', { audience, row }, task);
      const document = audienceDocument(content);
      const name = content.audience === 'regulator' ? 'regulator.md' : `${content.audience}-row-${row}.md`;
      const save = () => view.call('saveFile', { name, text: markdownOf(document) });
      const table = slot(view.life);
      const saveTable = () =>
        table.fill(async (own) => {
          const saved = await view.call('saveReasons', {}, own);
          return (
            saved &&
            [
              savedReasonsSentence(saved, saved.path),
              ...saved.notes.filter((note) => !notes.includes(note)),
            ].map((text) => notice(text))
          );
        });
      return [
        toolbar(
          button('Save as Markdown…', save, 'primary'),
          content.audience === 'applicant' && button('Save reasons for all declined…', saveTable),
          aside(SEES[content.audience]),
        ),
        table.element,
        notes.map((note) => notice(`A note for you alone: ${note}`)),
        article(document),
      ];
    },
    dropdown('For', AUDIENCES.map(capitalized), 0, (at) => {
      audience = AUDIENCES[at];
      picker.refresh();
    }),
  );
  return picker.element;
};
