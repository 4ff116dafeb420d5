import { t } from "../i18n/index.ts";
import { Boundary } from "../kit/boundary.tsx";
import { Dialog } from "../kit/dialog.tsx";
import ModelPicker from "../models/model-picker.tsx";
import { changeSettings, settings } from "../state/conversation.ts";
import { pageDialog, setPageDialog } from "../state/layout.ts";
import { offerComposer } from "../state/navigate.ts";

export default function ModelDialog() {
  const kind = () => {
    const dialog = pageDialog();
    return dialog?.name === "model" ? dialog.kind : undefined;
  };
  return (
    <Dialog wide title={t`Choose a model`} onClose={() => setPageDialog(undefined)}>
      <Boundary>
        <ModelPicker
          value={settings().model}
          initialKind={kind()}
          onChoose={(model) => {
            void changeSettings({ model });
            setPageDialog(undefined);
            offerComposer();
          }}
        />
      </Boundary>
    </Dialog>
  );
}
