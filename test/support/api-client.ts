/** Sends a request such as "POST /tasks". A plain object goes as JSON. */
export function apiClient(url, token) {
  return async (route, body = undefined, headers = {}) => {
    const [method, path] = route.split(" ");
    const isJson = body?.constructor === Object;
    const response = await fetch(`${url}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, ...(isJson && { "content-type": "application/json" }), ...headers },
      body: isJson ? JSON.stringify(body) : body,
    });
    const hasJson = /^application\/json\b/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, body: await (hasJson ? response.json() : response.text()) };
  };
}
