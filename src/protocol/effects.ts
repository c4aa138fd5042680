export type EffectsMethods = object;
