import type { ServerConnection } from "../../src/mcp/connection.ts";
import type { Grant, SignInOptions } from "../../src/mcp/sign-in.ts";

/** Nothing listens at the redirect address: `signInAsAsked` reads the redirect without following it. */
export function keptInMemory(): SignInOptions {
  let kept: Grant | undefined;
  return {
    redirectUrl: "http://127.0.0.1/sign-in.html",
    load: async () => kept,
    save: async (grant) => void (kept = grant),
  };
}

/** Stands in for the popup, at an authorization server that approves at once. Says whether it was asked. */
export async function signInAsAsked(connection: ServerConnection): Promise<boolean> {
  const { signInUrl } = connection.state;
  if (!signInUrl) return false;
  const response = await fetch(signInUrl, { redirect: "manual" });
  await connection.finishSignIn(new URL(response.headers.get("location") ?? "").searchParams);
  return true;
}
