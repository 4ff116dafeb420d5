import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { Dialog } from "../kit/dialog.tsx";
import { KeyList } from "./key-list.tsx";
import { type KeysQuestion, saveFile, setKeysQuestion } from "./save-file.ts";

export default function KeysDialog(props: { question: KeysQuestion }) {
  return (
    <Dialog
      title={t`Some of this looks like a key`}
      onClose={() => setKeysQuestion(undefined)}
      footer={
        <>
          <Button onClick={() => saveFile(props.question.request, "keep")}>{t`Download as it is`}</Button>
          <Button variant="primary" autofocus onClick={() => saveFile(props.question.request, "mask")}>
            {t`Mask and download`}
          </Button>
        </>
      }
    >
      <p>{t`Whoever gets the file could use it. Masking changes only the file.`}</p>
      <KeyList keys={props.question.keys} />
    </Dialog>
  );
}
