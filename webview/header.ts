import { FACT_NAMES } from '../src/present/basis';
import { guessesOf, guessSentence } from '../src/present/context';
import type { Fact } from '../src/protocol/basis';
import type { Caller } from '../src/protocol/channel';
import type { HostMethods, Subject } from '../src/protocol/panel';
import { button, dropdown, link } from './ui/controls';
import { aside, h, lead, list, toolbar, type Child } from './ui/dom';

/** Each fact's name is the way to correct it. */
function facts(basis: readonly Fact[], call: Caller<HostMethods>): Child {
  const items = basis.map(({ fact, text, standing }) => [
    link(FACT_NAMES[fact], () => call('changeSetup', { about: fact }), `Change: ${FACT_NAMES[fact]}`),
    ` ${text} `,
    h('span', { class: `standing ${standing}` }, `(${standing})`),
  ]);
  return h('section', { 'aria-label': 'What this audit rests on' }, list('ul', items, 'basis'));
}

/** `basis` arrives once the audit has been opened. */
export function header(
  { planId, title, others, guessed: planned, isDataOnly }: Subject,
  call: Caller<HostMethods>,
  basis?: readonly Fact[],
): Child {
  const choose = (at: number) => at > 0 && void call('choosePlan', { planId: others[at - 1].planId });
  const guessed = guessesOf(planned, basis);
  const notice = (text: string, action: Child) =>
    h('div', { class: 'toolbar notice' }, h('span', {}, text), action);
  const asked = basis?.find(({ question }) => question);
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
      planId && !isDataOnly && button('Report…', () => call('saveReport', null)),
      planId && button('Set-up…', () => call('changeSetup', {})),
    ),
    basis && facts(basis, call),
    asked
      ? notice(
          asked.question!.text,
          button('Answer…', () => call('changeSetup', { about: asked.fact }), 'primary'),
        )
      : guessed.length > 0 &&
        notice(
          guessSentence(guessed),
          button('Confirm', () => call('confirmSetup', null), 'primary'),
        ),
  ];
}

export const nothingToAudit = (): Child => [
  lead('Nothing to audit was found.'),
  aside(
    'Open a folder with a data file and a training script, a model or a column of saved scores. The Evenhand view lists each file that was found, and why any could not be used.',
  ),
];
