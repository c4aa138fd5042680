import type { Retraining, Round } from '../../../core/proxies/retrain';
import { capitalized, figure, listed, percent, ratio } from '../../../present/format';
import { groupName } from '../../../present/groups';
import { pairName } from './proxies';
import { lead, type TextTable } from '../../../present/document';
import { barChart } from '../../../present/charts';

const ENDINGS: Record<Retraining['stopped'], string> = {
  'no-gap': 'no gap beyond chance is left in that direction',
  'no-proxy': 'no feature both reveals the group and carries much of the gap',
  'no-features': 'the only feature left is itself a proxy',
  rounds: 'another proxy still carries the gap',
};

const ratioText = (round: Round) => (round.ratio === null ? 'undefined' : ratio(round.ratio));

const roundName = ({ removed }: Round): string => (removed === null ? 'all features' : `− ${removed}`);

function retrainingSentence(columns: readonly string[], retraining: Retraining): string {
  const { rounds, stopped } = retraining;
  const [first, second] = rounds;
  const last = rounds.at(-1)!;
  const pair = pairName(columns, retraining);
  if (!second) return `In a stand-in model there is no proxy to remove for ${pair}: ${ENDINGS[stopped]}.`;
  const removed = listed(rounds.flatMap(({ removed }) => removed ?? []));
  const heir = second.heir ? ` When ${second.removed} goes, ${second.heir.feature} takes over most.` : '';
  return `Without ${removed}, a stand-in model's selection ratio of ${pair} goes from ${ratioText(first)} to ${ratioText(last)}, and its accuracy from ${percent(first.accuracy, 1)} to ${percent(last.accuracy, 1)}.${heir} In the end ${ENDINGS[stopped]}.`;
}

const retrainingTable = (columns: readonly string[], { lower, higher, rounds }: Retraining): TextTable => ({
  head: [
    'Round',
    'Accuracy',
    ...[lower, higher].map((value) => capitalized(groupName(columns, [value]))),
    'Ratio',
    'Log-odds gap',
    'Heir (share of gap)',
  ],
  rows: rounds.map((round) => [
    roundName(round),
    ...[round.accuracy, ...round.rates].map((share) => percent(share, 1)),
    ratioText(round),
    figure(round.gap),
    round.heir ? `${round.heir.feature}: ${percent(round.heir.before)} → ${percent(round.heir.after)}` : '',
  ]),
});

export function retrainingDocument(columns: readonly string[], result: Retraining) {
  const rows = result.rounds.map((round) => ({
    name: roundName(round),
    value: round.ratio,
    text: `accuracy ${percent(round.accuracy, 1)}`,
  }));
  return [
    lead(retrainingSentence(columns, result)),
    barChart('Selection ratio after each removal (1 is parity)', rows, ratio),
    retrainingTable(columns, result),
  ];
}
