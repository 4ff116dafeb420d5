/** Shows the request to the person who plays the model, and takes their reply. */
export default function ReplyForm(props: { pending: { id: string } }) {
  return <form data-pending={props.pending.id} />;
}
