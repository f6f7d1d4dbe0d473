/** Passes on each of a world's faults once, however often it is met. */
export class Problems {
  show: (problem: string) => void = () => {};
  private readonly known = new Set<string>();

  report(problem: string): void {
    if (this.known.has(problem)) return;
    this.known.add(problem);
    console.warn(problem);
    this.show(problem);
  }

  forget(): void {
    this.known.clear();
  }
}
