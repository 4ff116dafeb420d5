// An authorization server redirects here. The query goes to the tab that began the sign-in.
const SENTENCES = {
  waiting: ["Returning to Wireloupe…", "正在返回 Wireloupe…"],
  received: ["Wireloupe has the answer. You can close this window.", "Wireloupe 已收到结果，可以关闭此窗口。"],
  orphaned: [
    "The tab that began this sign-in was closed or reloaded. Close this window and sign in again.",
    "发起登录的标签页已关闭或刷新。请关闭此窗口后重新登录。",
  ],
};
const PATIENCE_MS = 5000;

const isChinese = navigator.language.startsWith("zh");
const show = (key) => (document.querySelector("main").textContent = SENTENCES[key][Number(isChinese)]);
const query = location.search;
const channel = new BroadcastChannel("wireloupe-sign-in");
const timer = setTimeout(() => show("orphaned"), PATIENCE_MS);

channel.onmessage = ({ data }) => {
  if (data.received !== new URLSearchParams(query).get("state")) return;
  clearTimeout(timer);
  show("received");
  window.close();
};
if (isChinese) document.documentElement.lang = "zh-CN";
show("waiting");
history.replaceState(null, "", location.pathname);
channel.postMessage({ query });
