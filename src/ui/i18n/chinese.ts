import { createCatalogue, type Entries } from "./catalogue.ts";

const areas = import.meta.glob<Entries>("./zh/*.json", { eager: true, import: "default" });

export const chinese = createCatalogue(Object.fromEntries(Object.values(areas).flatMap(Object.entries)));
