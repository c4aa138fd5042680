import { defineCommand } from '../../command';

export const predictCommand = defineCommand({
  name: 'predict',
  description: "print the model's score for each row",
  async run({ call, plan, warn }) {
    const { notes, ...json } = await call('predict', { audit: (await plan()).audit });
    warn(notes);
    return { json, text: () => [json.scores.map((score) => String(score ?? ''))] };
  },
});
