package io.github.smbdirect.internal.results;

import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;

/**
 * What an observation is about. docs/guides/validate.md and docs/reference/logs.md explain each.
 */
public enum ObservationKind {
  STALL("a side could not go on"),
  TIMEOUT("a side fell silent"),
  REASSEMBLY_EXCEEDS_RECEIVES("a message is larger than all the buffers of its receiver"),
  RW_CREDITS_EXCEEDED("a transfer needs more RDMA credits than exist"),
  NEGOTIATION_FAILED("negotiation failed"),
  DISCONNECT("the connection ended"),

  TERMINATE("the transport ended the connection over an error"),
  RETRY_EXHAUSTED("the transport gave up resending"),
  RECEIVER_NOT_READY("a Send found no receive"),
  COMPLETION_ERROR("work on the adapter failed"),

  MESSAGE_REFUSED("a message was refused"),
  SGE_LIMIT("a Send has more pieces than the adapter takes"),
  DRAIN_FAILED("a queue pair could not be drained"),
  USE_AFTER_DESTROY("a queue pair was used after its end"),
  RECEIVE_BEFORE_ESTABLISHED("a message came before the connection was established"),
  CONNECT_FAILED("no connection was made"),
  SETUP_FAILED("a connection could not be set up"),
  POST_FAILED("the adapter refused work"),
  SEND_FAILED("a message could not be sent"),
  RECEIVE_FAILED("a message could not be received"),
  TRANSFER_FAILED("a read or write by RDMA failed"),
  REGISTRATION_FAILED("memory could not be registered"),
  ADAPTER_EVENT("the adapter reported an error"),
  CONNECTION_EVENT("the connection manager reported trouble"),
  UNEXPECTED_STATUS("a socket was in an unexpected status"),
  KERNEL_WARNING("the kernel reported a bug"),
  RDMA_NOT_USED("RDMA is not used"),
  /** Only the pages of {@code explore} have it, since a capture cannot show all that a peer saw. */
  EXPLORED("the generated peer met a failure"),

  GAP("the evidence lacks something", Certainty.UNKNOWN),
  SUSPECT("the evidence contradicts itself", Certainty.UNKNOWN),
  UNPAIRED("a trace could not be paired with its peer's", Certainty.UNKNOWN),
  UNREADABLE("a file could not be read", Certainty.UNKNOWN),

  /** For evidence that has no messages to count. */
  RDMA_IN_USE("RDMA is in use", Certainty.NOTE),
  DESCRIPTORS("not every transfer was checked", Certainty.NOTE),
  OTHER_TRAFFIC("there is other traffic", Certainty.NOTE),
  PEER("the peer is judged by its messages alone", Certainty.NOTE),
  OVERLOOKED("a fault of the peer was overlooked", Certainty.NOTE),
  POLICY("the policy is not ours", Certainty.NOTE),
  OUT_OF_CREDIT("the evidence ends with a side out of credit", Certainty.NOTE),
  PAUSE("the traffic paused", Certainty.NOTE),
  UNANSWERED("the capture ends before a response", Certainty.NOTE),
  UNHANDLED("the last messages were not handled", Certainty.NOTE),
  STATUSES("a socket's statuses", Certainty.NOTE),
  KERNEL("the kernel's version", Certainty.NOTE),
  SKIPPED("lines were skipped", Certainty.NOTE),
  PIECES("several files are one capture", Certainty.NOTE),
  PASSED_OVER("some files hold no evidence", Certainty.NOTE),

  /** A broken SHOULD. Reports call it by the name of its rule. */
  ADVICE("a SHOULD is not kept", Certainty.NOTE);

  /** What any observation of this kind says, in a few words. */
  public final String headline;

  private final Certainty usualCertainty;

  ObservationKind(String headline) {
    this(headline, Certainty.SHOWN);
  }

  ObservationKind(String headline, Certainty usualCertainty) {
    this.headline = headline;
    this.usualCertainty = usualCertainty;
  }

  /** Returns an observation that is as certain as this kind usually is. See {@link Phrase#of}. */
  public Observation observed(String template, Object... values) {
    return new Observation(
        this,
        usualCertainty,
        usualCertainty.usualOutcome,
        headline,
        null,
        null,
        Phrase.of(template, values),
        Table.EMPTY);
  }

  @Override
  public String toString() {
    return Text.id(this);
  }
}
