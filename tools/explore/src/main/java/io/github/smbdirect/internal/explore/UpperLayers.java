package io.github.smbdirect.internal.explore;

import io.github.smbdirect.internal.probe.Failure;
import io.github.smbdirect.internal.probe.RawConnection;
import io.github.smbdirect.internal.probe.Smb2;
import io.github.smbdirect.internal.text.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;

/** What may run on a far end that is another process. */
public enum UpperLayers {
  /** An SMB server. */
  SMB2,
  /** A program that sends back each byte, in messages of any size. */
  ECHO,
  /** A program that takes any bytes. What it sends is not looked at. */
  SINK;

  /** Returns that of one connection. */
  public UpperLayer start(long seed) {
    return switch (this) {
      case SMB2 -> new Smb2Server();
      case ECHO -> new Echo(new Dice(seed));
      case SINK -> new Sink(new Dice(seed));
    };
  }

  @Override
  public String toString() {
    return Text.id(this);
  }

  private record Sink(Dice contents) implements UpperLayer {
    @Override
    public byte[] compose(int length) {
      return contents.noise(length);
    }

    @Override
    public void sent(RawConnection.Message message) {}

    @Override
    public void received(RawConnection.Message message) {}

    @Override
    public Optional<String> awaited() {
      return Optional.empty();
    }
  }

  private static final class Echo implements UpperLayer {
    private final Dice contents;
    private final Queue<ByteBuffer> expected = new ArrayDeque<>();
    private long echoed;

    Echo(Dice contents) {
      this.contents = contents;
    }

    @Override
    public byte[] compose(int length) {
      return contents.noise(length);
    }

    @Override
    public void sent(RawConnection.Message message) {
      expected.add(ByteBuffer.wrap(message.bytes()));
    }

    @Override
    public void received(RawConnection.Message message) throws IOException {
      for (byte got : message.bytes()) {
        ByteBuffer next = expected.peek();
        if (next == null || next.get() != got) {
          throw Symptom.Kind.DELIVERY.seen(
              "The echo differs from what was sent at byte " + echoed + ".");
        }
        echoed++;
        if (!next.hasRemaining()) {
          expected.remove();
        }
      }
    }

    @Override
    public Optional<String> awaited() {
      return expected.isEmpty() ? Optional.empty() : Optional.of("the echo");
    }
  }

  /** One NEGOTIATE and then ECHOs, one at a time. They need no account. */
  private static final class Smb2Server implements UpperLayer {
    /** Before log-on, ksmbd takes no longer message. */
    private static final int LONGEST_NEGOTIATE = 16_384;

    private long answered;
    private boolean asking;

    @Override
    public boolean ready() {
      return !asking;
    }

    @Override
    public byte[] compose(int length) {
      return answered == 0
          ? Smb2.negotiate(Math.clamp(length, Smb2.SHORTEST_NEGOTIATE, LONGEST_NEGOTIATE))
          : Smb2.echo(answered);
    }

    @Override
    public void sent(RawConnection.Message message) {
      asking = true;
    }

    @Override
    public void received(RawConnection.Message message) throws IOException {
      if (Smb2.isInterim(message.bytes())) {
        return;
      }
      try {
        Smb2.checkSuccess(message.bytes(), answered == 0 ? Smb2.NEGOTIATE : Smb2.ECHO, 0);
        if (!asking || Smb2.messageId(message.bytes()) != answered) {
          throw Symptom.Kind.DELIVERY.seen("An SMB2 response answers no open request.");
        }
      } catch (Failure e) {
        throw Symptom.Kind.DELIVERY.seen("In the upper layer, " + e.getMessage() + ".");
      }
      asking = false;
      answered++;
    }

    @Override
    public Optional<String> awaited() {
      return asking
          ? Optional.of("the reply to SMB2 " + (answered == 0 ? "NEGOTIATE" : "ECHO"))
          : Optional.empty();
    }
  }
}
