/** What the viewer has chosen. A change makes a new object. */
export interface View {
  focus: number;
  zoom: boolean;
  /** The other of commands and processes, in place of the one that the mode starts with. */
  swapDrawer: boolean;
  bytes: boolean;
  help: boolean;
  /** The focused fighter has the keyboard. */
  takeover: boolean;
  /** Where the focused pane has been scrolled back to, and the line that a search found there. */
  scroll?: { top: number; found?: number };
  search: string;
  filter: string;
  /** Which of those two is being typed. */
  typing?: 'search' | 'filter';
  /** Shown in place of the key hints, until the next key. */
  message?: string;
}

export const FIRST_VIEW: View = {
  focus: 0,
  zoom: false,
  swapDrawer: false,
  bytes: false,
  help: false,
  takeover: false,
  search: '',
  filter: '',
};
