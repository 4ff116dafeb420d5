import { CopyButton } from "./copy-button.tsx";
import { LongText } from "./long-text.tsx";

/** Text of any size, scrolling past `--code-height`, with a copy button. `language` highlights it. */
export function CodeBlock(props: { text: string; language?: string; wrap?: boolean; class?: string }) {
  return (
    <div class={["code-block", props.class, { wrap: props.wrap === true }]}>
      <pre tabindex="0">
        <code>
          <LongText text={props.text} language={props.language} />
        </code>
      </pre>
      <CopyButton text={props.text} />
    </div>
  );
}
