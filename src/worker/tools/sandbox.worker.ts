import { prepareSandbox } from "../../tools/sandbox/evaluate-script.ts";
import { serveOneJob } from "./throwaway-thread.ts";

serveOneJob(prepareSandbox);
