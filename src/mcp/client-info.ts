/** What a server is told of us. */
export const CLIENT_INFO = { name: "wireloupe", version: "0.1.0" };
