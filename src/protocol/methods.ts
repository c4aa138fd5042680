import type { EffectsMethods } from '../features/effects/contract';
import type { ExplainMethods } from '../features/explain/contract/attributions';
import type { FairnessMethods } from '../features/fairness/contract';
import type { ImageMethods } from '../features/images/contract';
import type { MediaMethods } from '../features/media/contract';
import type { MitigateMethods } from '../features/mitigate/contract';
import type { HistoryMethods } from '../features/history/contract';
import type { CausalMethods } from '../features/causal/contract';
import type { ReportMethods } from '../features/report/contract';
import type { RunMethods } from '../features/run/contract';
import type { TextMethods } from '../features/text/contract';
import type { WorkspaceMethods } from './workspace';
import type { DataBiasMethods } from '../features/data-bias/contract';
import type { HintsMethods } from '../features/hints/contract';
import type { IndividualsMethods } from '../features/individuals/contract';
import type { ProxiesMethods } from '../features/proxies/contract';
import type { SubgroupsMethods } from '../features/subgroups/contract';

/** Methods that take an audit. The panel may call these, and the host supplies the audit. */
export interface AuditMethods
  extends
    FairnessMethods,
    ProxiesMethods,
    SubgroupsMethods,
    IndividualsMethods,
    DataBiasMethods,
    HintsMethods,
    ExplainMethods,
    EffectsMethods,
    MediaMethods,
    ImageMethods,
    TextMethods,
    MitigateMethods,
    HistoryMethods,
    CausalMethods {}

/** Everything that the engine does, for the worker and the CLI alike. */
export interface Methods extends AuditMethods, ReportMethods, RunMethods, WorkspaceMethods {}

export type Params<Name extends keyof Methods> = Methods[Name]['params'];
export type Result<Name extends keyof Methods> = Methods[Name]['result'];
