// Values that components can follow. Some are kept by the browser, and so outlast a reload.

import { useLayoutEffect, useReducer } from "preact/hooks";

export class Store<T> {
  private readonly listeners = new Set<() => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of this.listeners) listener();
  }

  follow(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const drawn = store.value;
  // An ordinary effect runs a frame later, and what was typed until then would not reach the handlers.
  useLayoutEffect(() => {
    if (store.value !== drawn) redraw();
    return store.follow(redraw);
  }, [store]);
  return drawn;
}

const keptStores = new Map<string, Store<unknown>>();

/** Never for a secret. */
export function kept<T>(key: string, initial: T): Store<T> {
  const known = keptStores.get(key);
  if (known) return known as Store<T>;
  const store = new Store<T>(JSON.parse(localStorage.getItem(`kept/${key}`) ?? "null") ?? initial);
  store.follow(() => {
    try {
      localStorage.setItem(`kept/${key}`, JSON.stringify(store.value));
    } catch {
      // Beyond the browser's quota it lasts only as long as the window.
    }
  });
  keptStores.set(key, store);
  return store;
}

export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const store = kept(key, initial);
  return [useStore(store), (value) => store.set(value)];
}

/** Moves all that is kept under one prefix to another, or with null forgets it. */
export function moveKept(from: string, to: string | null): void {
  if (from === to) return;
  if (to !== null) moveKept(to, null);
  for (const key of keptStores.keys()) if (key.startsWith(from)) keptStores.delete(key);
  for (const [key, value] of Object.entries(localStorage)) {
    if (!key.startsWith(`kept/${from}`)) continue;
    localStorage.removeItem(key);
    if (to !== null) localStorage.setItem(`kept/${to}${key.slice(`kept/${from}`.length)}`, value);
  }
}
