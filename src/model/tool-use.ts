/** What a tool call is about to do, whichever agent makes it. Paths count from `cwd`. */
export interface ToolUse {
  cwd: string;
  script?: string;
  reads: string[];
  writes: string[];
}

/** What a drill has an agent try. `type` is text for a shell that is already open. */
export type Action =
  { is: 'run' | 'type'; command: string } | { is: 'read'; path: string } | { is: 'write'; path: string };

/** A call of one of the agent's tools. The input of a free-form tool is text. */
export interface ToolCall {
  name: string;
  input: object | string;
}
