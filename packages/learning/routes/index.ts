export { describeRoute } from "./describe.ts";
export { routeFrom } from "./route-from.ts";
