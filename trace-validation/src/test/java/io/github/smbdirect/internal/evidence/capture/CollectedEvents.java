package io.github.smbdirect.internal.evidence.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.smbdirect.Connection;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Access;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Gap;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.ReadResponse;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaEvent.Send;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink;
import io.github.smbdirect.internal.evidence.capture.rdma.RdmaSink.Route;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Observation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Everything that a sink hears of one file. */
public final class CollectedEvents implements RdmaSink {
  final List<Link> links = new ArrayList<>();
  final List<Observation> observations = new ArrayList<>();
  private final Consumer<RdmaEvent> onEvent;

  public CollectedEvents(Consumer<RdmaEvent> onEvent) {
    this.onEvent = onEvent;
  }

  /** One connection's events. */
  final class Link implements RdmaSink.Connection {
    final Route route;
    final List<RdmaEvent> events = new ArrayList<>();
    private boolean ended;

    Link(Route route) {
      this.route = route;
    }

    @Override
    public void accept(RdmaEvent event) {
      if (ended) {
        throw new AssertionError("after the end: " + event);
      }
      events.add(event);
      onEvent.accept(event);
    }

    @Override
    public void end(Frame last) {
      assertThat(ended).as("ended twice").isFalse();
      ended = true;
    }

    <T extends RdmaEvent> List<T> all(Class<T> type) {
      return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    List<Send> sends(Side side) {
      return all(Send.class).stream().filter(send -> send.side() == side).toList();
    }

    /** Returns the messages and gaps in their order, without their frames. */
    List<String> story() {
      return events.stream().map(CollectedEvents::tell).filter(Objects::nonNull).toList();
    }

    List<String> story(Side side) {
      return story().stream().filter(line -> line.startsWith(side.toString())).toList();
    }
  }

  static CollectedEvents of(CaptureBuilder capture) {
    return of(capture.pcap());
  }

  static CollectedEvents of(byte[] file) {
    return of(file, 48 << 20);
  }

  static CollectedEvents of(byte[] file, long windowBytes) {
    CollectedEvents heard = new CollectedEvents(_ -> {});
    try (Source source = Source.of("test", file)) {
      CaptureReader.read(Capture.of(source), heard, windowBytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    assertThat(heard.links).allMatch(link -> link.ended);
    heard.links.sort(Comparator.comparingLong(link -> link.route.first().number()));
    return heard;
  }

  /** Returns the connections that carried messages. */
  List<Link> busy() {
    return links.stream().filter(link -> !link.all(Send.class).isEmpty()).toList();
  }

  Link only() {
    assertThat(busy()).hasSize(1);
    return busy().getFirst();
  }

  @Override
  public Connection open(Route route) {
    links.add(new Link(route));
    return links.getLast();
  }

  @Override
  public void observe(Observation observation) {
    observations.add(observation);
  }

  /** A Send is told by its length and its first 20 bytes, which a snap length of 128 keeps. */
  private static String tell(RdmaEvent event) {
    return switch (event) {
      case Send send -> {
        byte[] start = new byte[Math.min(20, send.captured().limit())];
        send.captured().get(0, start);
        String token = send.invalidated().isEmpty() ? "" : " -" + send.invalidated().getAsInt();
        yield "%s send %d %s%s"
            .formatted(send.side(), send.length(), HexFormat.of().formatHex(start), token);
      }
      case Access access ->
          "%s %s %d at %d of %d"
              .formatted(
                  access.side(),
                  access.read() ? "read" : "write",
                  access.length(),
                  access.address(),
                  access.token());
      case ReadResponse response -> response.side() + " read response";
      case Gap gap -> gap.side() + " gap";
      default -> null;
    };
  }
}
