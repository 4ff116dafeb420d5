import { searchLines } from "../../tools/workspace/search-lines.ts";
import { serveOneJob } from "./throwaway-thread.ts";

serveOneJob(() => Promise.resolve(searchLines));
