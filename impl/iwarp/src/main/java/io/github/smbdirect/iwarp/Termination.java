package io.github.smbdirect.iwarp;

import io.github.smbdirect.fabric.LinkFailure;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The end of a stream by a Terminate, which this end either owes or has received. */
final class Termination extends Exception {
  final int code;
  final boolean ours;

  /** The FPDU at fault, from its start, in a buffer that holds only until the next read. */
  transient @Nullable ByteBuffer offender;

  Termination(int code, boolean ours) {
    super(null, null, false, false);
    this.code = code;
    this.ours = ours;
  }

  Termination quoting(ByteBuffer fpdu) {
    offender = fpdu;
    return this;
  }

  LinkFailure failure() {
    String why = " terminated the connection for " + TerminateCode.describe(code);
    return ours
        ? new LinkFailure(LinkFailure.Kind.TERMINATE_SENT, "this end" + why)
        : new LinkFailure(LinkFailure.Kind.TERMINATE_RECEIVED, "the peer" + why);
  }
}
