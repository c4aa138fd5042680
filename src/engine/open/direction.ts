import { basename, parse } from 'node:path';
import { classesOf, outcomesOf, sameClass, trendOf } from '../../core/fairness/outcomes';
import { RuleReplayer } from '../../core/prepare/cutoffs';
import {
  affirmation,
  isApproval,
  leaningOf,
  leaningOfClass,
  leaningOfVariable,
  type Leaning,
} from '../../core/roles/direction';
import { soundsLikeLabel } from '../../core/roles/guess';
import { tidyLevels } from '../../core/table/tidy';
import type { Fact } from '../../protocol/basis';
import type { OpenAudit } from './audit';
import { classesIn } from './classes';
import { wordsFor, type Label } from './label';
import { isOfRun } from './observed';
import { requireNumbers } from './population';
import { scoreSourceOf } from './script-rule';

/** Whether a positive decision harms the person. Where that is unknown, figures are worked out as if it did not. */
export interface Direction {
  readonly adverse: boolean;
  readonly standing: Fact['standing'];
  /** The words that tell, or that contradict what the user has stated. */
  readonly evidence?: string;
  readonly isContradicted?: boolean;
}

interface Clue {
  /** What a positive decision means for the person. */
  readonly leaning: number;
  readonly source: string;
}

const othersThan = (value: string, values: readonly string[]) =>
  values.filter((other) => !sameClass(other, value));

/** The words of a column of saved outputs say what happens to the person, which is the surest evidence. */
async function savedClues(audit: OpenAudit): Promise<Clue[]> {
  const name = audit.spec.score ?? audit.spec.prediction;
  const [{ decision }, saved] = name === undefined ? [{}] : [await audit.positive(), await audit.scores()];
  if (name === undefined || saved?.from === 'model' || isOfRun(audit.spec)) return [];
  const others =
    decision === undefined ? [] : othersThan(decision, classesOf(saved!.column, 'The prediction').labels);
  const own = decision === undefined ? 0 : leaningOfClass(decision, others);
  if (own !== 0) return [{ leaning: own, source: `the value "${decision}"` }];
  return [
    {
      leaning: leaningOf(name) * (decision === undefined ? 1 : affirmation(decision, others)),
      source: `the name "${name}"`,
    },
  ];
}

/** What the scripts call the decisions and the scores, as in `approve = proba >= 0.8`. */
async function scriptClues(audit: OpenAudit): Promise<Clue[]> {
  const { rules = [] } = audit.spec;
  if (!audit.hasModel || rules.length === 0 || (await audit.anyModel()).model.task === 'multiclass')
    return [];
  const [source, { output }] = [await scoreSourceOf(audit), await audit.positive()];
  const { withIndex } = await audit.data();
  return rules.flatMap(({ script, rule }) =>
    new RuleReplayer(rule, withIndex, source).namedEnds().map(({ name, low, high }) => {
      const worded = typeof high === 'string' ? leaningOfClass(high, [String(low)]) : 0;
      const rises =
        typeof high === 'string' ? affirmation(high, [String(low)]) : Math.sign(high - Number(low)) || 0;
      return {
        leaning: (worded || leaningOfVariable(name) * rises) * (output?.reversed ? -1 : 1),
        source: `"${worded ? high : name}" in ${basename(script)}`,
      };
    }),
  );
}

/** The label's words, then the script's for it, then the names of the files. Each tier speaks only if those before are silent. */
async function labelClues(audit: OpenAudit): Promise<[own: Clue[], scripted: Clue[], files: Clue[]]> {
  const { data, model, script, training } = audit.spec;
  const [label, { name, isOfLabel }] = [await audit.label(), await audit.positive()];
  const classes = isOfLabel
    ? classesIn(label)?.labels
    : audit.hasModel
      ? (await audit.classes()).classes
      : undefined;
  const isClass = name !== undefined && classes !== undefined && classes.length > 0;
  const others = isClass
    ? othersThan(
        name,
        classes.filter((each) => each !== undefined),
      )
    : [];
  const written = (value: string) => (label && isOfLabel && wordsFor(label, value)?.join(' ')) || value;
  const worded = isClass ? leaningOfClass(written(name), others.map(written)) : 0;
  // A quantity, a score or a class without a name is more of what the column names.
  const affirms = isClass
    ? affirmation(written(name), others.map(written)) ||
      (label?.asWritten?.kind === 'numeric' ? risesWith(label, name) : 0)
    : 1;
  const coded = isClass && label?.asTrained && isOfLabel ? codeOf(label, name) : undefined;
  const named = (text: string | undefined, source: string, sign: number = affirms): Clue[] =>
    text === undefined ? [] : [{ leaning: leaningOf(text) * sign, source }];
  const { labelName, classNames } = training ?? {};
  const place = coded ?? (affirms < 0 ? 0 : 1);
  const own =
    worded !== 0
      ? [{ leaning: worded, source: `the value "${written(name!)}"` }]
      : named(
          label && isClass && isApproval(label.name, written(name)) ? 'approved' : label?.name,
          `the name "${label?.name}"`,
        );
  const scripted = [
    ...named(labelName, `the script's name "${labelName}"`, 2 * place - 1),
    ...(classNames
      ? [
          {
            leaning: leaningOfClass(classNames[place], [classNames[1 - place]]),
            source: `the script's name "${classNames[place]}"`,
          },
        ]
      : []),
  ];
  const origin = (await audit.data()).observed?.origin;
  const files = [...new Set(origin ? [origin, script] : [training?.data, data, model, script])].flatMap(
    (path) => named(path && parse(path).name, `the name ${basename(path ?? '')}`),
  );
  // diabetes.csv tells what its "Outcome" is, but nothing of its "Cluster".
  return [own, scripted, !label || soundsLikeLabel(label.name) ? files : []];
}

/** 1 if the script codes this class as the higher of two, 0 if as the lower. */
function codeOf({ column, asTrained }: Label, name: string): number | undefined {
  const trained = tidyLevels(asTrained!, 2);
  const row = outcomesOf(classesOf(column, 'The label'), name).indexOf(1);
  return trained?.labels.length === 2 && trained.codes[row] >= 0 ? trained.codes[row] : undefined;
}

/** Whether a class that the script made of a number, as by `income > 50`, holds the higher values. */
const risesWith = ({ column, asWritten }: Label, name: string): Leaning =>
  trendOf(requireNumbers(asWritten!, 'the label'), outcomesOf(classesOf(column, 'The label'), name));

/** The first tier that speaks. One that speaks both ways leaves the matter open. */
function verdictOf(tiers: readonly (readonly Clue[])[]): Clue | undefined {
  const telling = tiers
    .map((tier) => tier.filter(({ leaning }) => leaning !== 0))
    .find(({ length }) => length > 0);
  return telling?.every(({ leaning }) => leaning === telling[0].leaning) ? telling[0] : undefined;
}

export async function findDirection(audit: OpenAudit): Promise<Direction> {
  const { adverse: stated } = audit.spec;
  const [own, scripted, files] = await labelClues(audit);
  const [saved, { backwards }] = [await savedClues(audit), await audit.positive()];
  const firm = verdictOf([saved, own]);
  // Of scores that run against the label, "adverse" may be said of the one or of the other, so the words decide.
  if (stated !== undefined && !(backwards === 'turned' && firm)) {
    const isContradicted = firm !== undefined && firm.leaning < 0 !== stated;
    return {
      adverse: stated,
      standing: 'stated',
      isContradicted,
      evidence: isContradicted ? firm.source : undefined,
    };
  }
  const clue = firm ?? verdictOf([[...scripted, ...(await scriptClues(audit))], files]);
  return clue
    ? { adverse: clue.leaning < 0, standing: 'guessed', evidence: clue.source }
    : { adverse: false, standing: 'unknown' };
}
