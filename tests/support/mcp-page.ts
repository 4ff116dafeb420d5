import { expect, type Locator, type Page } from "@playwright/test";

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });
export const serverCard = (page: Page, name: string) =>
  page.getByRole("group", { name: `Server ${name}`, exact: true });
export const openTools = (page: Page) => page.getByRole("tab", { name: "Tools" }).click();

/** Fills in the dialog's fields by their labels, and gives the new server's card. */
export async function addServer(
  page: Page,
  fields: { Name: string } & Record<string, string>,
): Promise<Locator> {
  await button(page, "Add server").click();
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(fields))
    await dialog.getByLabel(label, { exact: true }).fill(value);
  await button(dialog, "Add").click();
  await expect(dialog).toBeHidden();
  return serverCard(page, fields.Name);
}

export async function chooseAction(page: Page, server: string, action: string): Promise<void> {
  await button(page, `Actions for ${server}`).click();
  await page.getByRole("menuitem", { name: action }).click();
}
