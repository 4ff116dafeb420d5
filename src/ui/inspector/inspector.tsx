/** The Inspector tab, for the selected turn of the open conversation. */
export default function Inspector() {
  return <div class="inspector" />;
}
