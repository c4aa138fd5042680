import { basename, win32 } from 'node:path';
import { InputError, refusal } from '../../core/errors';
import type { ScriptPlace } from '../../protocol/workspace';
import { OpenAudit } from '../open/audit';
import type { Request } from '../request';
import { modelEntry } from './catalogue';
import { isDescribedBy, type LocatedFit } from './located-fit';
import { modelsIn, otherScripts, stepsBetween } from './project-files';

export const MOST_TRIED = 8;

/** Whether the model bears out that this fit made it. With `isLikely`, it need only not deny it. */
export async function isMadeBy(
  { training }: LocatedFit,
  model: string,
  isLikely: boolean,
  place: ScriptPlace,
  request: Request,
) {
  const { data, label } = training!;
  const audit = new OpenAudit(
    { data, model, training, script: place.script, label: label ?? undefined },
    request,
  );
  const opened = await audit.data().catch(refusal);
  const proof = opened instanceof InputError ? undefined : opened.proof;
  if (!proof || proof.refusal || proof.since || proof.isContradicted) return false;
  const isBorneOut = proof.provesRows === true || isLikely;
  return isBorneOut && !((await audit.outputs().catch(refusal)) instanceof InputError);
}

/** Gives a fit with no file the model that it made, where that was moved or renamed, or saved in a way that we cannot see. */
export async function withMovedModels(all: readonly LocatedFit[], place: ScriptPlace, request: Request) {
  const result = [...all];
  const isOpen = ({ models, training, isOutdone }: LocatedFit) =>
    models.length === 0 && training?.recipe && !isOutdone;
  if (!all.some(isOpen)) return result;
  const spare = (await modelsIn(place, request))
    .filter((model) => !all.some(({ models }) => models.includes(model)))
    .sort((a, b) => stepsBetween(place.script, a) - stepsBetween(place.script, b));
  let tried = 0;
  for (const model of spare) {
    const entry = await modelEntry(model, place, request);
    if (!entry || entry instanceof InputError) continue;
    const makers = result.filter(
      (located) => isOpen(located) && isDescribedBy(entry.description, located.fit),
    );
    const isSaver = ({ text }: { text: string }) =>
      text.includes(basename(model)) && /\.fit\([^]*(dump|save)/.test(text);
    if (makers.length === 0 || (await otherScripts(place, request)).some(isSaver)) continue;
    // Scripts tend to end on the model that they keep.
    for (const located of makers.reverse().sort((a, b) => b.fit.savedTo.length - a.fit.savedTo.length)) {
      if (++tried > MOST_TRIED) return result;
      const isNamesake = located.fit.savedTo.some((path) => win32.basename(path) === basename(model));
      if (!(await isMadeBy(located, model, isNamesake, place, request))) continue;
      result[result.indexOf(located)] = { ...located, models: [model] };
      break;
    }
  }
  return result;
}
