import * as z from 'zod/mini';

export const described = <T extends z.ZodMiniType>(schema: T, description: string) =>
  schema.check(z.describe(description));
export const optional = <T extends z.ZodMiniType>(schema: T, description: string) =>
  described(z.optional(schema), description);
export const name = () => z.string().check(z.minLength(1));
export const share = () => z.number().check(z.gte(0), z.lte(1));
