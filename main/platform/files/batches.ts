const FILES_AT_ONCE = 64;

/** Maps with a bound on the files that are open at once. When it fails, no work is still under way. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
  size = FILES_AT_ONCE,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += size) {
    const batch = items.slice(start, start + size).map(work);
    const outcomes = await Promise.all(batch).catch(async (error: unknown) => {
      await Promise.allSettled(batch);
      throw error;
    });
    results.push(...outcomes);
  }
  return results;
}
