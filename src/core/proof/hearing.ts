import type { Testimony, TrainingRows, Witness } from '../model/witness';

/** What all of a model's records say together. */
export type Hearing =
  | {
      readonly rows: boolean;
      readonly preparation: boolean;
      /** Set where the model has a record of its own, and nothing confirms the rows. */
      readonly silence?: Extract<Testimony, { verdict: 'silent' }>;
      /** As in `Testimony`. */
      readonly hidden?: readonly string[];
      readonly objection?: undefined;
    }
  | { readonly objection: Extract<Testimony, { verdict: 'contradicts' }>; readonly isPreparation: boolean };

/** The model's own record decides. The steps before it speak where it is silent, and help to place a fault. */
export function hear(witnesses: readonly Witness[], training: TrainingRows): Hearing {
  const testimonies = (ofSteps: boolean) =>
    witnesses.filter(({ isStep = false }) => isStep === ofSteps).map(({ test }) => test(training));
  const own = testimonies(false);
  const confirmation = own.find((each) => each.verdict === 'confirms');
  if (confirmation?.untested.length === 0) return { rows: true, preparation: true };
  const steps = testimonies(true);
  if (confirmation) {
    const objection = steps
      .filter((each) => each.verdict === 'contradicts')
      .find(({ column }) => column !== undefined && confirmation.untested.includes(column));
    return objection
      ? { objection, isPreparation: true }
      : { rows: true, preparation: false, hidden: confirmation.hidden };
  }
  const objections = [...own, ...steps].filter((each) => each.verdict === 'contradicts');
  const rows = steps.some(({ verdict }) => verdict === 'confirms');
  const objection = objections.find(({ column }) => column !== undefined) ?? objections.at(0);
  const silence = rows ? undefined : own.find((each) => each.verdict === 'silent');
  return objection
    ? { objection, isPreparation: rows || objection.column !== undefined }
    : { rows, preparation: false, silence };
}
