import { Option } from 'commander';
import { QUESTIONS, suggestCriterion, suggestionSentence, type Answers } from '../document/choice';
import { InputError } from '../../../core/errors';
import { defineCommand } from '../../../cli/command';

export const chooseCommand = defineCommand<Answers & { save?: boolean }>({
  name: 'choose',
  description: 'answer three questions to find the criterion that fits',
  options: [
    ...Object.entries(QUESTIONS).map(([key, { question, answers }]) =>
      new Option(`--${key} <answer>`, question).choices(Object.keys(answers)),
    ),
    new Option('--save', 'write the criterion to evenhand.json'),
  ],
  async run({ call, flags, plan, warn }) {
    const suggestion = suggestCriterion(flags);
    if (!suggestion) {
      const open = Object.entries(QUESTIONS)
        .filter(([key]) => !(key in flags))
        .map(([key, { question, answers }]) => `${question} (--${key} ${Object.keys(answers).join('|')})`);
      throw new InputError(open.join('\n'));
    }
    const { criterion, adverse } = suggestion;
    const saved = flags.save ? await plan() : undefined;
    if (saved) {
      // People answer about the loan where the model predicts the default, so the answer settles only an open direction.
      const known = (await call('basis', { audit: saved.audit })).find(({ fact }) => fact === 'favourable')!;
      const isOpen = known.question !== undefined;
      await call('savePlan', { plan: saved, changes: { criterion, ...(isOpen && { adverse }) } });
      if (!isOpen && known.standing !== 'unknown') warn([`The favourable outcome stays ${known.text}.`]);
    }
    const next = saved
      ? `Saved in ${saved.config.file}.`
      : `Use it with --criterion ${criterion}${adverse ? ' --adverse' : ''}, or keep it with --save.`;
    return { json: suggestion, document: () => [suggestionSentence(suggestion), next] };
  },
});
