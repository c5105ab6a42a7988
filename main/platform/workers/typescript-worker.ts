// Runs a job that is written in TypeScript: a plugin's, or under test one of our own.
import { createJiti } from 'jiti';

// Its cache would lie in the temporary folder, where sandboxed commands may write.
const jiti = createJiti(import.meta.url, { fsCache: false });

export default async function run({ path, input }: { path: string; input: unknown }) {
  return (await jiti.import<(input: unknown) => unknown>(path, { default: true }))(input);
}
