import { inBatches } from './batches';

/** `filter` for a test that looks at the disk, with a bound on the files that are open at once. */
export async function filterInBatches<Item>(items: Item[], test: (item: Item) => Promise<unknown>) {
  const verdicts = await inBatches(items, test);
  return items.filter((_item, index) => verdicts[index]);
}
