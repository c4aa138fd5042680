import { Option } from 'commander';
import { PERIODS } from '../../../core/history/periods';
import {
  FEEDBACK_ASSUMPTIONS,
  assumptionsDocument,
  feedbackDocument,
  periodsDocument,
} from '../document/timelines';
import { defineCommand } from '../../../cli/command';
import { number } from '../../../cli/flags';
import { criterionOption } from '../../../cli/criterion-options';

export const periodsCommand = defineCommand({
  name: 'periods',
  description: 'follow fairness period by period',
  options: [
    new Option('--date <column>', 'the column of dates'),
    new Option('--period <period>').choices(PERIODS),
    new Option('--date-order <order>', 'for dates such as 01/02/2024').choices(['day-first', 'month-first']),
    criterionOption(),
  ],
  async run({ call, plan }) {
    const chosen = await plan();
    const json = await call('periods', { audit: chosen.audit });
    return {
      json,
      document: () => periodsDocument(json),
    };
  },
});

export const feedbackCommand = defineCommand<{ rounds?: number }>({
  name: 'feedback',
  description: 'simulate retraining a stand-in model on its own decisions',
  options: [new Option('--rounds <n>', '6 by default').argParser(number), criterionOption()],
  async run({ flags, call, plan }) {
    const chosen = await plan();
    const result = await call('feedback', { audit: chosen.audit, rounds: flags.rounds });
    const document = () => [feedbackDocument(result), assumptionsDocument];
    return { json: { ...result, assumptions: FEEDBACK_ASSUMPTIONS }, document };
  },
});
