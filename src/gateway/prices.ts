import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readToml } from '../input/files.ts';
import { configFolder } from '../input/paths.ts';
import type { Dialect, Tokens } from './dialect.ts';

/** The cost of one reply in dollars, or null where the model's price is not known. */
export type Pricer = (dialect: Dialect, model: string | null, tokens: Tokens) => number | null;

const rate = z.number().min(0);
/** Dollars for a million tokens, by model. */
const priceFile = z.record(
  z.string(),
  z.strictObject(
    {
      input: rate,
      output: rate,
      cache_write: rate.optional(),
      cache_write_1h: rate.optional(),
      cache_read: rate.optional(),
    },
    {
      error: ({ code }) =>
        code === 'invalid_type' ? 'a model is a table, such as ["my-model-1.5"], with its name in quotes.' : undefined,
    },
  ),
);

/** The user's own prices come first, and then the library's. */
export async function loadPrices(given: string | undefined): Promise<Pricer> {
  const usual = join(configFolder(), 'prices.toml');
  const file = given ?? (existsSync(usual) ? usual : undefined);
  const own = new Map(Object.entries(file ? readToml(file, priceFile) : {}));
  const { calcPrice } = await import('@pydantic/genai-prices');

  return ({ vendor }, model, { input, cacheWrite, cacheWriteHour = 0, cacheRead, output }) => {
    if (model === null) return null;
    const rates = own.get(model);
    const prices = rates && Object.fromEntries(Object.entries(rates).map(([kind, price]) => [`${kind}_mtok`, price]));
    const provider = prices && {
      id: 'own',
      name: 'own',
      api_pattern: '',
      models: [{ id: model, match: { starts_with: '' }, prices }],
    };
    const usage = {
      // The library counts what the cache took and gave as part of the input.
      input_tokens: input + cacheWrite + cacheRead,
      cache_write_tokens: cacheWrite,
      cache_write_1h_tokens: Math.min(cacheWriteHour, cacheWrite),
      cache_read_tokens: cacheRead,
      output_tokens: output,
    };
    return calcPrice(usage, model, provider ? { provider } : { providerId: vendor })?.total_price ?? null;
  };
}
