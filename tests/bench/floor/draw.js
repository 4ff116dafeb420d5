const [box, main] = document.querySelectorAll("textarea, main");
const worker = new Worker("read.js", { type: "module" });
let waiting = "";
worker.onmessage = ({ data }) => {
  if (!waiting) requestAnimationFrame(draw);
  waiting += data;
};
function draw() {
  main.append(waiting);
  waiting = "";
  main.scrollTop = main.scrollHeight;
}
box.onkeydown = ({ key }) =>
  key === "Enter" && worker.postMessage([new URLSearchParams(location.search).get("mock"), box.value]);
