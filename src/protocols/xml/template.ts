/** `{{tools}}` stands for the tools on offer, and `{{ending}}` for how the mode wants a task to end. */
export const DEFAULT_XML_TEMPLATE = `You can call tools. To call one, write its name as an XML tag, with a tag inside for each parameter. Write values as plain text, and lists and objects as JSON. Do not put a call in a code block.
Make only the calls that the task needs, one after the other if they are independent, and then stop. Results come in the next message; never write one yourself.
You may reason first in <thinking></thinking>.

# Tools
{{tools}}

# Ending
{{ending}}`;
