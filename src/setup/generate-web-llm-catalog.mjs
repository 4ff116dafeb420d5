// Writes web-llm's list of chat models as a small table, because importing the list costs the
// whole 6 MB bundle. Run it after upgrading web-llm: node src/setup/generate-web-llm-catalog.mjs
import { writeFileSync } from "node:fs";
import { ModelType, modelLibURLPrefix, modelVersion, prebuiltAppConfig } from "@mlc-ai/web-llm";
import { format, resolveConfig } from "prettier";

const target = new URL("../models/local/web-llm/catalog.json", import.meta.url);
const libraries = `${modelLibURLPrefix}${modelVersion}/`;

const models = prebuiltAppConfig.model_list
  // A "-1k" record is another record with a smaller context, which is a setting here.
  .filter((record) => record.model_type !== ModelType.embedding && !record.model_id.endsWith("-1k"))
  .map((record) => ({
    id: record.model_id,
    library: record.model_lib.replace(libraries, ""),
    vram: Math.round(record.vram_required_MB),
    context: record.overrides.context_window_size,
    manifest: record.model_manifest,
  }));

const options = { ...(await resolveConfig(target)), parser: "json" };
writeFileSync(target, await format(JSON.stringify({ libraries, models }), options));
