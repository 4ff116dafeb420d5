import { chat, expect, handles, send } from "../support/browser.ts";
import { button, test } from "../support/chat-page.ts";

test("a new address is shown and gets nothing until Connect; a known one needs no press", async ({
  page,
  endpoint,
}) => {
  const { connect, message, xml, native, log } = handles(page);
  const link = `./?endpoint=${endpoint.url}&model=scripted&protocol=xml&key=secret`;
  await page.goto(link);
  await expect(page.getByText(endpoint.url)).toBeVisible();
  await send(page, "Too early");
  await expect(page.getByText("Nothing was sent.")).toBeVisible();
  await expect(message).toHaveValue("Too early");
  expect(endpoint.traffic).toEqual([]);

  endpoint.enqueue("In time");
  await connect.click();
  await page.keyboard.press("Enter");
  await expect(log).toContainText("In time");
  await expect(xml).toBeChecked();
  expect(endpoint.requests[0].headers.authorization).toBeUndefined();
  expect(new URL(page.url()).search).toBe("");

  await page.goto(link.replace("xml", "native"));
  await expect(native).toBeChecked();
  await expect(log).toContainText("In time");
  await expect(connect).toBeHidden();
});

test("a link to another model leaves the open conversation as it is", async ({ page, model }) => {
  model.enqueue("From the first", "From the second");
  await chat(page, "One", "From the first");
  await page.goto(`./?endpoint=${model.url}&model=other`);
  await chat(page, "Two", "From the second");
  expect(model.requests[1].body.model).toBe("other");
  expect(JSON.stringify(model.requests[1].body)).not.toContain("From the first");
  await page.getByRole("link", { name: "One" }).click();
  await expect(page.getByRole("button", { name: /^scripted/ })).toBeVisible();
});

test("a link can be ignored, says what is wrong with it, and needs no model", async ({ page, endpoint }) => {
  await page.goto(`./?endpoint=${endpoint.url}`);
  await button(page, "Ignore the link").click();
  await expect(button(page, "No model yet")).toBeVisible();
  await page.goto(`./?endpoint=${endpoint.url}&protocol=json`);
  await expect(page.getByRole("alert")).toContainText("unknown protocol json");
  expect(endpoint.traffic).toEqual([]);

  endpoint.enqueue("The listed one");
  await page.goto(`./?endpoint=${endpoint.url}`);
  await handles(page).connect.click();
  await button(page, "What time is it in Shanghai?").click();
  await expect(handles(page).log).toContainText("The listed one");
  expect(endpoint.requests[0].body.model).toBe("scripted");
});
