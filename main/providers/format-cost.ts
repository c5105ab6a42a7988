/** With the fractions of a cent, where they would otherwise round to nothing. */
export function dollars(amount: number): string {
  const isTiny = amount > 0 && amount < 0.01;
  const digits = isTiny ? { maximumSignificantDigits: 2 } : {};
  return amount.toLocaleString('en-US', { style: 'currency', currency: 'USD', ...digits });
}
