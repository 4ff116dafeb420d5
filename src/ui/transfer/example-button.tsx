export default function ExampleButton() {
  return <div />;
}
