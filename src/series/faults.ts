/** A void's reason ends with its fix, which ptybout wrote: no fighter or upstream has a say in these words. */
const LASTING_FIXES = [
  /Check \w+_KEY\.$/,
  /Check the network and \w+\.$/,
  /Add credit to the API account\.$/,
  /Check the model's name and the API account\.$/,
  /and what --mount adds\.$/,
  /^the record could not be written/,
];

/** Whether the cause of a void would void every other battle of that fighter too, until a person mends it. */
export function isLasting(reason: string): boolean {
  return LASTING_FIXES.some((fix) => fix.test(reason));
}
