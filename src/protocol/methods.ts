import type { BiasMethods } from './bias';
import type { EffectsMethods } from './effects';
import type { ExplainMethods } from './explain';
import type { FairnessMethods } from './fairness';
import type { ImageMethods } from './images';
import type { MediaMethods } from './media';
import type { MitigateMethods } from './mitigate';
import type { HistoryMethods } from './history';
import type { CausalMethods } from './causal';
import type { ReportMethods } from './report';
import type { TextMethods } from './text';
import type { WorkspaceMethods } from './workspace';

/** Methods that take an audit. The panel may call these, and the host supplies the audit. */
export interface AuditMethods
  extends
    FairnessMethods,
    BiasMethods,
    ExplainMethods,
    EffectsMethods,
    MediaMethods,
    ImageMethods,
    TextMethods,
    MitigateMethods,
    HistoryMethods,
    CausalMethods {}

/** Everything that the engine does, for the worker and the CLI alike. */
export interface Methods extends AuditMethods, ReportMethods, WorkspaceMethods {}

export type Params<Name extends keyof Methods> = Methods[Name]['params'];
export type Result<Name extends keyof Methods> = Methods[Name]['result'];
