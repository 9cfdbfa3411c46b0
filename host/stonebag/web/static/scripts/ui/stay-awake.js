/** Browsers grant this on localhost and HTTPS only; elsewhere the screen follows its own settings. */
export function stayAwake() {
  const ask = () => document.hidden || navigator.wakeLock?.request().catch(() => {});
  document.addEventListener("visibilitychange", ask);
  ask();
}
