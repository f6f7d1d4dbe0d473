export class Emitter<Events extends Record<string, unknown[]>> {
  private readonly listeners: { [Name in keyof Events]?: Set<(...values: Events[Name]) => void> } = {};
  /** The delivery in progress, followed by those that its listeners have caused. */
  private readonly deliveries: (() => void)[] = [];

  /** Returns a function that removes the listener. */
  on<Name extends keyof Events>(name: Name, listener: (...values: Events[Name]) => void): () => void {
    const listeners = (this.listeners[name] ??= new Set());
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  /** An event that a listener causes waits for the current one to finish, so all listeners see the same order. */
  protected emit<Name extends keyof Events>(name: Name, ...values: Events[Name]): void {
    if (this.deliveries.push(() => this.deliver(name, values)) > 1) return;
    for (const deliver of this.deliveries) deliver();
    this.deliveries.length = 0;
  }

  /** A listener's exception is thrown again later, so that it cannot leave a message half applied. */
  private deliver<Name extends keyof Events>(name: Name, values: Events[Name]): void {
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
