/** What an exported page is made from. Times are in seconds since the bell, and each cast begins at `start`. */
export interface PageData {
  title: string;
  notice: string;
  start: number;
  end: number;
  verdict: { headline: string; reason: string; table: string[][]; remarks: string[] };
  reviews: { heading: string; text: string }[];
  fighters: { name: string; cast: string; feed: { t: number; mark: string; text: string }[]; patch: string }[];
}
