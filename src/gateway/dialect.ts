import type { Usage } from '../model/result.ts';
import type { ToolCall } from '../model/tool-use.ts';

/** `cacheWriteHour` is the part of `cacheWrite` that is kept for an hour, and costs more. */
export type Tokens = Omit<Usage, 'usd'> & { cacheWriteHour?: number };

/** What the gateway needs to know of a model request. */
export interface Ask {
  model: string | null;
  /** Part of the agent's turn, and not a side request such as a title. */
  main: boolean;
  stream: boolean;
  /** The name of its tool for shell commands, where the API does not settle that. */
  shellTool?: string;
  /** A part that would make the vendor's servers reach the web for the fighter, or work out of the gateway's sight. */
  wayOut?: string;
}

/** What has been learned of a reply so far. A later figure replaces an earlier one; none is ever added. */
export interface Reading {
  text: string;
  callsTool: boolean;
  complete: boolean;
  tokens: Tokens | null;
  /** `upstream` says that the fault is the vendor's, and not the request's. */
  error?: { message: string; upstream: boolean };
}

/** One reply of the scripted model. */
export interface Line {
  /** The text, in the pieces in which it is streamed. */
  pieces: string[];
  run?: { command: string; background: boolean };
  tool?: ToolCall;
  /** Go on waiting for this command, which the agent's tool returned from early. */
  resume?: number;
  tokens: Tokens;
}

export interface SseEvent {
  type: string;
  [field: string]: unknown;
}

/** One vendor's model API. */
export interface Dialect {
  /** As the library of prices names it. */
  vendor: string;
  keyVariable: string;
  baseVariable: string;
  defaultBase: string;
  /** The paths that a fighter may call, and where each is below the base URL. The first gives replies. */
  paths: Record<string, string>;
  /** The headers that pass, each way. No other does. */
  requestHeaders: RegExp;
  responseHeaders: RegExp;
  authorize: (key: string) => Record<string, string>;
  /** Throws if the body is not a request of this API. */
  ask: (body: unknown) => Ask;
  /** Takes in one event of a stream, or the whole of an unstreamed reply. */
  read: (reading: Reading, data: unknown) => void;
  errorBody: (status: number, message: string) => object;
  scripted: {
    /** The command, if any, that the last tool result left running. */
    unfinished: (body: unknown) => number | undefined;
    /** What the agent's last tool call gave. */
    lastResult: (body: unknown) => string;
    reply: (line: Line, ask: Ask) => { events: SseEvent[]; whole: object };
  };
}
