export default function ToolsPanel() {
  return <div />;
}
