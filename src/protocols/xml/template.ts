/** `{{tools}}` stands for the tools on offer, and `{{ending}}` for how the mode wants a task to end. */
export const DEFAULT_XML_TEMPLATE = `You can call tools. To call one, write its name as an XML tag, with a tag inside for each parameter. Write values as plain text, and lists and objects as JSON. Do not put a call in a code block.
After a call, stop. Its result comes in the next message; never write one yourself.
You may reason first in <thinking></thinking>.

# Tools
{{tools}}

# Ending
{{ending}}`;
