import type { Api } from '../../model/arena.ts';
import type { Dialect } from '../dialect.ts';
import { messages } from './anthropic.ts';
import { responses } from './openai.ts';

export const DIALECTS: Record<Api, Dialect> = { messages, responses };
