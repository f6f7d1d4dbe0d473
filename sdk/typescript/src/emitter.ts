export class Emitter<Events extends Record<string, unknown[]>> {
  private readonly listeners: { [Name in keyof Events]?: Set<(...values: Events[Name]) => void> } = {};

  /** Returns a function that stops the listening. */
  on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): () => void {
    const listeners = (this.listeners[name] ??= new Set());
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  /** A listener's exception is thrown again later, so that it cannot leave a message half taken. */
  protected emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    for (const listener of this.listeners[name] ?? []) {
      try {
        listener(...values);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
