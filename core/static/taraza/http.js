/** Calls to our own server. A lost connection and a lost login both throw, the latter as LoggedOut. */

export class LoggedOut extends Error {}

const PATIENCE = 15000;

/** Read each time, since a login in another tab replaces it. */
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";

/** GET, or POST when there are fields. */
export async function call(url, fields) {
  const options = { redirect: "manual", signal: AbortSignal.timeout(PATIENCE) };
  if (fields) {
    const body = new URLSearchParams(fields);
    body.set("csrfmiddlewaretoken", csrfToken());
    Object.assign(options, { method: "POST", body });
  }
  const response = await fetch(url, options);
  const refusedByUs = response.headers.get("Content-Type") === "application/json";
  if (response.type === "opaqueredirect" || response.status === 401 || (response.status === 403 && !refusedByUs)) {
    throw new LoggedOut();
  }
  if (!response.ok && !(refusedByUs && response.status < 500)) throw new Error(`HTTP ${response.status}`);
  return response;
}

export async function fetchNodes(url, fields) {
  const template = document.createElement("template");
  template.innerHTML = await (await call(url, fields)).text();
  return template.content;
}
