import { defineCommand } from '../../../cli/command';
import { verbatim } from '../../../present/document';

export const predictCommand = defineCommand({
  name: 'predict',
  description: "print the model's score for each row",
  async run({ call, plan }) {
    const json = await call('predict', { audit: (await plan()).audit });
    return { json, document: () => verbatim(json.scores.map((score) => String(score ?? ''))) };
  },
});
