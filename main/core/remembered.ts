/** Works each object's result out once, and keeps it for as long as the object lives. */
export function remembered<Key extends object, Result>(compute: (key: Key) => Result) {
  const results = new WeakMap<Key, Result>();
  return (key: Key): Result => {
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}
