import { createMemo, createSignal, For } from "solid-js";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { Field } from "../kit/field.tsx";
import type { EncodingQuestion } from "./ask-encoding.ts";

const encodings = () => [
  ["utf-8", "UTF-8"],
  ["gb18030", t`Simplified Chinese (GBK)`],
  ["big5", t`Traditional Chinese (Big5)`],
  ["shift_jis", t`Japanese (Shift JIS)`],
  ["euc-kr", t`Korean (EUC-KR)`],
  ["windows-1252", t`Western European (Windows-1252)`],
  ["windows-1250", t`Central European (Windows-1250)`],
  ["windows-1251", t`Cyrillic (Windows-1251)`],
  ["windows-1253", t`Greek (Windows-1253)`],
  ["windows-1254", t`Turkish (Windows-1254)`],
  ["windows-1255", t`Hebrew (Windows-1255)`],
  ["windows-1256", t`Arabic (Windows-1256)`],
  ["macintosh", "Mac Roman"],
  ["utf-16le", "UTF-16LE"],
  ["utf-16be", "UTF-16BE"],
];

export default function EncodingDialog(props: { question: EncodingQuestion }) {
  const [encoding, setEncoding] = createSignal("utf-8");
  const preview = createMemo(() => worker.attachments.previewEncoding(props.question.file, encoding()));
  const cancel = () => props.question.answer(undefined);

  return (
    <Dialog
      title={t`Choose the encoding`}
      onClose={cancel}
      footer={
        <>
          <Button onClick={cancel}>{t`Cancel`}</Button>
          <Button variant="primary" onClick={() => props.question.answer(encoding())}>
            {t`Read it this way`}
          </Button>
        </>
      }
    >
      <p role="alert" class="encoding-cause">
        {t`${props.question.file.name} is not valid UTF-8 text. Choose the encoding in which the preview reads right.`}
      </p>
      <Field label={t`Encoding`}>
        <select autofocus onChange={(event) => setEncoding(event.currentTarget.value)}>
          <For each={encodings()}>{([label, name]) => <option value={label}>{name}</option>}</For>
        </select>
      </Field>
      <Boundary>
        <pre class="encoding-preview" role="region" aria-label={t`Preview`} tabindex="0">
          {preview().lines}
        </pre>
        <p class={preview().isValid ? "hint" : "field-error"} role="status">
          {preview().isValid
            ? t`The whole file is valid in this encoding.`
            : t`Bytes that are not valid would be read as �.`}
        </p>
      </Boundary>
    </Dialog>
  );
}
