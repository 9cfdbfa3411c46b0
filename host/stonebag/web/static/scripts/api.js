/** Calls the reader. A refusal is thrown as an Error whose message can be shown as it is. */
export async function api(method, path, body) {
  const request = { method };
  if (body !== undefined) {
    request.headers = { "Content-Type": "application/json" };
    request.body = JSON.stringify(body);
  }
  const response = await fetch(`/api/${path}`, request).catch(() => {
    throw new Error("The reader does not answer: check the Wi-Fi.");
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The reader answered ${response.status}.`);
  return answer;
}

/** Uses the code in a pairing link, and takes it out of the address bar. */
export async function pairFromLink() {
  const code = location.hash.match(/^#([A-Z0-9]{8})$/)?.[1];
  if (!code) return;
  history.replaceState(null, "", location.pathname);
  await api("POST", "pair", { code });
}

/** An offline Pi does not know the date, so the GM's device tells it. */
export function tellTime() {
  const east = -new Date().getTimezoneOffset();
  const local = new Date(Date.now() + east * 60_000).toISOString().slice(0, 19);
  const offset = new Date(Math.abs(east) * 60_000).toISOString().slice(11, 16);
  return api("PUT", "clock", { now: `${local}${east < 0 ? "-" : "+"}${offset}` });
}
