import { type Stage, STAGES } from '../../../core/mitigate/methods';
import { type TradeSeries, type TradePoint, tradeOffChart } from '../../../present/charts';
import {
  aside,
  inText,
  lead,
  notice,
  onPage,
  pageNotes,
  section,
  summarised,
  withRowLinks,
  type Document,
} from '../../../present/document';
import { capitalized } from '../../../present/format';
import { criterionName } from '../../fairness/document/sentences';
import type { Measured, Mitigations, Option } from '../contract';
import {
  gapText,
  shareText,
  STAGE_TITLES,
  optionName,
  MODEL_TITLE,
  metricName,
  optionSentence,
  optionsTable,
  mitigationHeadline,
  mitigationCaveats,
} from './options';
import { everythingTried, searchVerdict } from './search';
import { remedySentence, optionWarnings, groupEffectsTable, otherGapsTable } from './side-effects';
const LOOKS: Record<Stage, Pick<TradeSeries, 'colour' | 'marker'>> = {
  before: { colour: 2, marker: 'rect' },
  during: { colour: 1, marker: 'triangle' },
  after: { colour: 0, marker: 'circle' },
};

/** Nothing where the gap is undefined. */
function pointOf(
  { metric }: Mitigations,
  name: string,
  measured: Measured,
  rest: Pick<TradePoint, 'onFront' | 'isChosen' | 'to'>,
) {
  const { difference: gap, differenceInterval: gapInterval, utility, utilityInterval } = measured;
  const text = `${name}: gap ${gapText(gap)} points, ${metricName(metric)} ${shareText(utility)}`;
  return gap === null ? [] : [{ gap, gapInterval, utility, utilityInterval, text, ...rest }];
}

export function frontChart(result: Mitigations, chosen: Option | undefined) {
  const { model } = result;
  const asItIs = pointOf(result, MODEL_TITLE, model, { onFront: model.onFront, isChosen: false });
  const stages = (Object.keys(LOOKS) as Stage[]).map((stage) => ({
    name: STAGE_TITLES[stage],
    ...LOOKS[stage],
    points: result.options
      .filter(({ method }) => STAGES[method] === stage)
      .flatMap((option) =>
        pointOf(result, optionName(result, option), option.after, {
          onFront: option.onFront,
          isChosen: option === chosen,
          to: { option: option.id },
        }),
      ),
  }));
  const series = [{ name: MODEL_TITLE, marker: 'rectRot' as const, points: asItIs }, ...stages].filter(
    ({ points }) => points.length > 0,
  );
  return (
    series.length > 0 &&
    tradeOffChart(
      series,
      `${capitalized(criterionName(result.criterion))} gap`,
      capitalized(metricName(result.metric)),
    )
  );
}

/** With many groups, a rule runs to pages. */
const LONGEST_SHOWN = 400;

export function optionDocument(result: Mitigations, option: Option, actions?: Document): Document {
  const remedy = remedySentence(result, option);
  return [
    lead(optionSentence(result, option)),
    remedy.length > LONGEST_SHOWN ? summarised('The rule in full', remedy) : remedy,
    section(undefined, optionWarnings(result, option).map(notice)),
    actions,
    section('Who gains and who loses a favourable decision', groupEffectsTable(result, option)),
    section('The other criteria and attributes', otherGapsTable(option)),
  ];
}

/** Text names each option by the id that the command line takes. */
export function everyOption(result: Mitigations): Document {
  const table = optionsTable(result);
  const baselines = table.rows.length - result.options.length;
  return section(
    'Every option',
    onPage(
      withRowLinks(table, (text, at) =>
        at < baselines ? undefined : { text, to: { option: result.options[at - baselines].id } },
      ),
    ),
    inText(optionsTable(result, ({ id }) => id)),
  );
}

/** `chosen` is what the front shows of one option. */
export const mitigationsDocument = (result: Mitigations, chosen?: Document): Document => [
  lead(mitigationHeadline(result)),
  result.search && lead(searchVerdict(result, result.search)),
  chosen,
  everyOption(result),
  everythingTried(result),
  mitigationCaveats(result).map(aside),
  pageNotes(result.context.notes),
];
