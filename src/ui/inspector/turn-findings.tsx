/** The summary of a turn's findings, under the turn in the chat. */
export default function TurnFindings(props: { messageId: string }) {
  return <span data-turn={props.messageId} />;
}
