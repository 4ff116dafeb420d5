import { Regex, X } from "lucide";
import { For } from "solid-js";
import { toolKey } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { IconButton } from "../kit/button.tsx";
import { type CallDraft, type OfferedTool, type ValuePattern, withPatterns } from "./case-draft.ts";

export function ExpectedCallFields(props: {
  call: CallDraft;
  tools: OfferedTool[];
  onChange: (call: CallDraft) => void;
  onRemove: () => void;
}) {
  const toolOf = (key: string) => props.tools.find(({ address }) => toolKey(address) === key);
  const parameters = () => toolOf(toolKey(props.call))?.parameters ?? [];
  const patterns = () => props.call.patterns ?? [];
  const setPatterns = (changed: ValuePattern[]) =>
    props.onChange(withPatterns(props.call, changed, parameters()));
  const unmatched = () =>
    parameters().find((name) => !patterns().some(({ parameter }) => parameter === name));

  function changeTool(key: string) {
    const { argumentsText } = props.call;
    const tool = toolOf(key);
    if (tool) props.onChange({ ...tool.address, argumentsText, patterns: patterns() });
  }

  return (
    <div class="stack tight">
      <div class="expected-call">
        <NameSelect
          label={t`Expected tool`}
          names={props.tools.map(({ address }) => toolKey(address))}
          value={toolKey(props.call)}
          onChange={changeTool}
        />
        <textarea
          class="mono"
          rows="1"
          spellcheck="false"
          aria-label={t`Expected arguments`}
          placeholder={t`Any arguments`}
          value={props.call.argumentsText}
          onInput={(event) => props.onChange({ ...props.call, argumentsText: event.currentTarget.value })}
        />
        <div class="row">
          <IconButton
            icon={Regex}
            label={t`Match a value with a pattern`}
            disabled={unmatched() === undefined}
            onClick={() => setPatterns([...patterns(), { parameter: unmatched() ?? "", pattern: "" }])}
          />
          <IconButton icon={X} label={t`Remove the call`} onClick={() => props.onRemove()} />
        </div>
      </div>
      <For each={patterns()} keyed={false}>
        {(row, index) => (
          <div class="value-pattern row">
            <NameSelect
              label={t`Parameter`}
              names={parameters()}
              value={row().parameter}
              onChange={(parameter) => setPatterns(patterns().with(index, { ...row(), parameter }))}
            />
            <span class="hint">{t`must match`}</span>
            <input
              class="grow mono"
              spellcheck="false"
              aria-label={t`Pattern for ${row().parameter}`}
              placeholder={t`A regular expression`}
              value={row().pattern}
              onInput={(event) =>
                setPatterns(patterns().with(index, { ...row(), pattern: event.currentTarget.value }))
              }
            />
            <IconButton
              icon={X}
              label={t`Remove the pattern`}
              onClick={() => setPatterns(patterns().toSpliced(index, 1))}
            />
          </div>
        )}
      </For>
    </div>
  );
}

/** Also shows a value that is not among the names, such as a tool that its server has lost. */
function NameSelect(props: {
  label: string;
  names: string[];
  value: string;
  onChange: (name: string) => void;
}) {
  return (
    <select
      class="mono"
      aria-label={props.label}
      onChange={(event) => props.onChange(event.currentTarget.value)}
    >
      <For each={[...new Set([...props.names, props.value])]}>
        {(name) => (
          <option value={name} selected={name === props.value}>
            {name}
          </option>
        )}
      </For>
    </select>
  );
}
