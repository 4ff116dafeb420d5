import { config } from "zod";

// Otherwise zod tries `new Function` once, which a content security policy reports as a violation.
config({ jitless: true });
