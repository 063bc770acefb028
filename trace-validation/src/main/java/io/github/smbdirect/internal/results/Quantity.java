package io.github.smbdirect.internal.results;

import io.github.smbdirect.internal.protocol.Side;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Fact} measures, under a name that depends on neither evidence nor kernel. Of
 * related ones, those that explain most come first.
 */
public enum Quantity {
  CREDITS_REQUESTED("CreditsRequested"),
  CREDITS_GRANTED("CreditsGranted"),
  PREFERRED_SEND_SIZE("PreferredSendSize"),
  MAX_RECEIVE_SIZE("MaxReceiveSize"),
  MAX_FRAGMENTED_SIZE("MaxFragmentedSize"),
  MAX_READ_WRITE_SIZE("MaxReadWriteSize"),
  IRD("IRD"),
  ORD("ORD"),

  MEAN_GRANT("mean grant", Unit.MEAN),
  LARGEST_GRANT("largest grant"),
  MESSAGES_FOR_EACH_GRANT("messages for each grant", Unit.MEAN),
  TIME_BETWEEN_GRANTS("mean time between grants", Unit.NANOS),
  HIGHEST_BALANCE("highest credit balance"),
  LOWEST_BALANCE("lowest credit balance"),
  OUT_OF_CREDIT_AT_THE_END("out of credit at the end", Unit.TRUTH),
  TIMES_OUT_OF_CREDIT("periods out of credit"),
  TIME_OUT_OF_CREDIT("time out of credit", Unit.NANOS),
  EMPTY_MESSAGES("empty messages", Unit.PERCENT),
  DATA_TRANSFERS("Data Transfers"),
  PAYLOAD_BYTES("payload bytes"),

  RECEIVE_CREDIT_MAX("ReceiveCreditMax"),
  SEND_SIZE_IN_FORCE("MaxSendSize in force"),
  RECEIVE_SIZE_IN_FORCE("MaxReceiveSize in force"),
  READ_WRITE_SIZE_IN_FORCE("MaxReadWriteSize in force"),
  IRD_IN_FORCE("IRD in force"),
  PAGES_PER_REGISTRATION("pages per registration"),
  SEND_QUEUE("send queue"),
  RECEIVE_QUEUE("receive queue"),
  RW_CREDITS("RDMA read/write credits"),
  PAGES_PER_RW_CREDIT("pages per RDMA read/write credit"),
  RW_WORK_REQUESTS("RDMA read/write work requests"),
  RW_CONTEXTS("RDMA read/write contexts"),
  WORK_REQUESTS_PER_RW_CREDIT("work requests per RDMA read/write credit"),
  SGES_PER_RW_WORK_REQUEST("SGEs per RDMA work request"),
  SGES_PER_SEND("SGEs per Send"),
  PAGES_PER_TRANSFER("pages per transfer"),

  // A device's attributes, by the kernel's names.
  MAX_QP_RD_ATOM,
  MAX_QP_INIT_RD_ATOM,
  MAX_FAST_REG_PAGE_LIST_LEN,
  MAX_SGL_RD,
  MAX_SGE_RD,
  MAX_CQE,
  MAX_QP_WR,
  MAX_SEND_SGE,
  MAX_RECV_SGE,
  DEVICE_CAP_FLAGS,
  KERNEL_CAP_FLAGS,
  PAGE_SIZE_CAP,
  IWARP,
  ROCE;

  /** How a measured value is to be read. */
  public enum Unit {
    WHOLE,
    MEAN,
    PERCENT,
    NANOS,
    /** 1 or 0. */
    TRUTH
  }

  private final @Nullable String label;
  private final Unit unit;

  Quantity() {
    this(null);
  }

  Quantity(@Nullable String label) {
    this(label, Unit.WHOLE);
  }

  Quantity(@Nullable String label, Unit unit) {
    this.label = label;
    this.unit = unit;
  }

  public Unit unit() {
    return unit;
  }

  /** Returns the kernel's name for it, if it is a device's attribute. */
  public Optional<String> attribute() {
    return label == null ? Optional.of(name().toLowerCase(Locale.ROOT)) : Optional.empty();
  }

  /** Returns the field that has it in a negotiate step of the specification. */
  public String field() {
    return switch (this) {
      case CREDITS_REQUESTED -> "creditsRequested";
      case CREDITS_GRANTED -> "creditsGranted";
      case PREFERRED_SEND_SIZE -> "preferredSendSize";
      case MAX_RECEIVE_SIZE -> "maxReceiveSize";
      case MAX_FRAGMENTED_SIZE -> "maxFragmentedSize";
      case MAX_READ_WRITE_SIZE -> "maxReadWriteSize";
      default -> throw new IllegalStateException(name() + " is not negotiated");
    };
  }

  public Fact of(@Nullable Side side) {
    return new Fact(side, this);
  }

  @Override
  public String toString() {
    return label == null ? "device " + attribute().orElseThrow() : label;
  }
}
