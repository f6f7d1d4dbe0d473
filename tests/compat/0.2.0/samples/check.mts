// For the samples in TypeScript.

declare const process: { argv: string[] };

export const args = process.argv.slice(2);

export function check(condition: unknown): asserts condition {
  if (!condition) throw new Error("a check failed");
}

export function near(value: number | undefined, expected: number, tolerance = 0.05): boolean {
  return value !== undefined && Math.abs(value - expected) <= tolerance;
}

export async function until(condition: () => unknown): Promise<void> {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}
