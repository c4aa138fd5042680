import { InputError } from '../../../core/errors';
import { methodOf, type Method, type Remedy } from '../../../core/mitigate/methods';
import type { OpenAudit } from '../../../engine/open/audit';
import type { Request } from '../../../engine/request';
import type { Choice, Option } from '../contract';
import type { Setting } from './setting';
import { withStudy } from './study';

export interface Chosen {
  readonly setting: Setting;
  readonly method: Method;
  readonly remedy: Remedy;
  /** Absent where the change could not be measured. */
  readonly option?: Option;
}

export const chosenOption = (
  audit: OpenAudit,
  { option: id, ...question }: Choice,
  request: Request,
): Promise<Chosen> =>
  withStudy(audit, question, request, async ({ setting, optionsOf }) => {
    const method = methodOf(id);
    const { options = [], unmeasured } = method ? await optionsOf(method) : {};
    const option = options.find((each) => each.id === id);
    const remedy = option?.remedy ?? (unmeasured && { kind: 'retrain', changes: [unmeasured] });
    if (!method || !remedy) throw new InputError(`There is no option "${id}" for these settings.`);
    if (remedy.kind !== 'retrain' && setting.decided.context.preview)
      throw new InputError(
        "These thresholds fit a stand-in's scores, not your model's. Train and save it first.",
      );
    return { setting, method, remedy, option };
  });
