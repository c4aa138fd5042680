import { compareReliance, compareRuns } from '../../../core/history/runs';
import { InputError } from '../../../core/errors';
import { ledgerOf } from '../../../runtime/ledger';
import { defineCommand } from '../../../cli/command';
import { runsDocument } from '../document/runs';

export const historyCommand = defineCommand({
  name: 'history',
  description: 'record this model in .evenhand/history.json, and compare it with the one before',
  async run({ call, plan }) {
    const chosen = await plan();
    const ledger = ledgerOf({ ...chosen, audit: { ...chosen.audit, history: true } });
    if (!ledger) throw new InputError('A preview has no history. Save the model first.');
    const runs = await call('history', { audit: chosen.audit, ledger });
    const [before, after] = runs.length > 1 ? runs.slice(-2) : [];
    const changes = before ? compareRuns(before, after) : [];
    const reliance = compareReliance(before?.reliance, after?.reliance);

    return { json: { runs, changes, reliance }, document: () => runsDocument(runs) };
  },
});
