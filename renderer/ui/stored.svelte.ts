/** A value that this browser, or the desktop app, remembers. */
export class Stored<Value> {
  #value: Value;

  constructor(
    private readonly key: string,
    private readonly fallback: Value,
  ) {
    this.#value = $state.raw(this.#load());
  }

  get value(): Value {
    return this.#value;
  }

  set value(value: Value) {
    this.#value = value;
    try {
      const text = JSON.stringify(value);
      if (text === JSON.stringify(this.fallback)) localStorage.removeItem(this.key);
      else localStorage.setItem(this.key, text);
    } catch {
      // Storage is full or turned off. The value still lasts as long as the page.
    }
  }

  reset(): void {
    this.value = this.fallback;
  }

  #load(): Value {
    try {
      const saved: unknown = JSON.parse(localStorage.getItem(this.key) ?? 'null');
      const fits = saved !== null && typeof saved === typeof this.fallback;
      return fits ? (saved as Value) : this.fallback;
    } catch {
      return this.fallback;
    }
  }
}
