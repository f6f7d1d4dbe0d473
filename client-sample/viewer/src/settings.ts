/** The page's settings. They follow the "#" of its address, which a browser never sends. */

const settings = new URLSearchParams(location.hash.slice(1));

export const setting = (key: string): string | undefined => settings.get(key) ?? undefined;

/** Rewrites the address, so that a reload finds the setting. */
export function saveSetting(key: string, value: string | undefined): void {
  if (value === undefined) settings.delete(key);
  else settings.set(key, value);
  history.replaceState(null, "", String(settings) ? `#${settings}` : location.pathname);
}

/** Takes a secret out of the address, so that it is not bookmarked, shared or shown. */
export function takeSecret(key: string): string | undefined {
  // A secret has no spaces, so any here was a "+" of base64.
  const secret = setting(key)?.replaceAll(" ", "+");
  saveSetting(key, undefined);
  return secret || undefined;
}

/** Opens this page over https://, with the same settings. */
export function goToHttps(): void {
  location.replace(location.href.replace(/^http:/, "https:"));
}
