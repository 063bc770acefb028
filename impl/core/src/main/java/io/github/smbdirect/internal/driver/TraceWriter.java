package io.github.smbdirect.internal.driver;

import io.github.smbdirect.fabric.Link;
import io.github.smbdirect.internal.engine.Policy;
import io.github.smbdirect.internal.engine.Role;
import io.github.smbdirect.internal.engine.StepSink;
import io.github.smbdirect.internal.support.Endpoints;
import io.github.smbdirect.internal.support.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Writes one end's trace, in the format of docs/reference/trace-format.md. The first failure of the
 * stream ends the trace, without its last line, and is kept for {@link #failure}.
 */
public final class TraceWriter implements StepSink {
  /** The stream is given whole lines, in pieces of about this size or whenever the link is idle. */
  private static final int FLUSH_BYTES = 32 * 1024;

  private static final long NANOS_PER_MICRO = 1000;

  private final @Nullable OutputStream stream;
  private final String fabric;
  private final @Nullable String run;
  private @Nullable JsonLines json;
  private @Nullable IOException failure;
  private boolean held;
  private long steps;
  private long nanos;

  /** Takes over {@code stream}; null means no trace. {@code run} labels a simulated run. */
  public TraceWriter(@Nullable OutputStream stream, String fabric, @Nullable String run) {
    this.stream = stream;
    this.fabric = fabric;
    this.run = run;
  }

  /** Returns a writer for a trace that could not even be opened. */
  public static TraceWriter failed(Exception cause) {
    var writer = new TraceWriter(null, "", null);
    writer.fail(cause);
    return writer;
  }

  /** Returns why the trace is incomplete, or null. */
  public @Nullable IOException failure() {
    return failure;
  }

  /** Tells whether steps are being written. */
  public boolean isOpen() {
    return json != null;
  }

  /** Tells whether some lines have not reached the stream. */
  public boolean holdsLines() {
    return json != null && json.size() > 0 && !held;
  }

  @Override
  public StepSink begin(String step) {
    if (json == null) {
      return NONE;
    }
    json.open();
    return number("seq", ++steps).number("micros", nanos / NANOS_PER_MICRO).text("step", step);
  }

  @Override
  public StepSink number(String field, long value) {
    if (json != null) {
      json.key(field);
      json.number(value);
    }
    return this;
  }

  @Override
  public StepSink flag(String field, boolean value) {
    if (json != null) {
      json.key(field);
      json.flag(value);
    }
    return this;
  }

  @Override
  public StepSink text(String field, String value) {
    if (json != null) {
      json.key(field);
      json.text(value);
    }
    return this;
  }

  @Override
  public void end() {
    if (json != null) {
      json.endLine();
      if (json.size() >= FLUSH_BYTES) {
        flush();
      }
    }
  }

  void at(long now) {
    nanos = now;
  }

  void writeHeader(Role role, Link link, Policy policy) {
    if (stream == null) {
      return;
    }
    held = role == Role.INITIATOR;
    var out = new JsonLines();
    json = out;
    out.open();
    text("format", "smbdirect-trace").number("version", 1);
    text("role", role.label()).text("policy", policy.name());
    text("fabric", fabric).text("device", link.device().name());
    text("local", spell(link.localAddress())).text("remote", spell(link.remoteAddress()));
    if (run != null) {
      text("run", run);
    }
    out.key("parameters");
    out.open();
    number("sendCreditTarget", policy.sendCreditTarget())
        .number("receiveCreditMax", policy.receiveCreditMax())
        .number("maxSendSize", policy.maxSendSize())
        .number("maxReceiveSize", policy.maxReceiveSize())
        .number("maxFragmentedSize", policy.maxFragmentedSize())
        .number("maxReadWriteSize", policy.maxReadWriteSize())
        .number("sendBudget", policy.sendBudget())
        .number("rdmaBudget", policy.rdmaBudget())
        .number("unreadLimit", policy.unreadLimit())
        .number("unreadCap", policy.unreadCap())
        .number("messageOverhead", Policy.MESSAGE_OVERHEAD);
    out.close();
    end();
    flush();
  }

  /** Until now the connection could be refused, which must not cost an earlier run its trace. */
  void connected() {
    held = false;
  }

  void flush() {
    try {
      if (stream != null
          && json != null
          && json.size() > 0
          && !(held && OutputFile.wouldReplace(stream))) {
        json.drainTo(stream);
      }
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
  }

  /** Closes the stream, after the last line if the trace is {@code whole}. */
  void close(boolean whole) {
    flush();
    try (OutputStream _ = stream) {
      if (whole && json != null) {
        json.open();
        flag("end", true).number("steps", steps).end();
        flush();
      }
    } catch (IOException | RuntimeException e) {
      fail(e);
    }
    json = null;
  }

  /** An IPv6 scope names an interface of this host, so the two ends would spell it differently. */
  private static String spell(InetSocketAddress address) {
    return Endpoints.show(address).replaceFirst("%.*]", "]");
  }

  private void fail(Exception cause) {
    json = null;
    if (failure == null) {
      failure = new IOException("the trace is incomplete: " + cause, cause);
    }
  }
}
