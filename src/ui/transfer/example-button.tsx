import { Telescope } from "lucide";
import { worker } from "../../worker/client.ts";
import { t } from "../i18n/index.ts";
import { Button } from "../kit/button.tsx";
import { isImporting, receive } from "./receive.ts";

export default function ExampleButton() {
  return (
    <Button
      variant="ghost"
      icon={Telescope}
      busy={isImporting()}
      onClick={() => receive([{ read: () => worker.transfer.addExample() }])}
    >
      {t`Explore a recorded run`}
    </Button>
  );
}
