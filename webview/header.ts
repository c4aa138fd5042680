import { guessSentence } from '../src/present/context';
import type { Caller } from '../src/protocol/channel';
import type { HostMethods, Subject } from '../src/protocol/panel';
import { button, dropdown } from './ui/controls';
import { aside, h, lead, toolbar, type Child } from './ui/dom';

export function header({ planId, title, others, guessed }: Subject, call: Caller<HostMethods>): Child {
  const change = button(guessed.length > 0 ? 'Correct…' : 'Set-up…', () => call('changeSetup', {}));
  const choose = (at: number) => at > 0 && void call('choosePlan', { planId: others[at - 1].planId });
  return [
    toolbar(
      h('h1', {}, title),
      others.length > 0 &&
        dropdown(
          'Switch to',
          [planId ? 'another audit…' : 'an audit…', ...others.map((other) => other.title)],
          0,
          choose,
        ),
      planId && button('Report…', () => call('saveReport', null)),
      planId && guessed.length === 0 && change,
    ),
    guessed.length > 0 &&
      h(
        'div',
        { class: 'toolbar notice' },
        h('span', {}, guessSentence(guessed)),
        button('Confirm', () => call('confirmSetup', null), 'primary'),
        change,
      ),
  ];
}

export const nothingToAudit = (): Child => [
  lead('Nothing to audit was found.'),
  aside(
    'Open a folder with a data file and a training script, a model or a column of saved scores. The Evenhand view lists each file that was found, and why any could not be used.',
  ),
];
