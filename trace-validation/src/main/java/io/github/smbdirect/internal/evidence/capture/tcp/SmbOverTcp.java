package io.github.smbdirect.internal.evidence.capture.tcp;

import io.github.smbdirect.internal.evidence.capture.flow.RecentMap;
import io.github.smbdirect.internal.evidence.capture.iwarp.TcpHeader;
import io.github.smbdirect.internal.evidence.capture.net.Address;
import io.github.smbdirect.internal.evidence.capture.net.Bytes;
import io.github.smbdirect.internal.evidence.capture.net.Datagram;
import io.github.smbdirect.internal.evidence.capture.rdma.Survey;
import io.github.smbdirect.internal.protocol.Ports;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Follows SMB over TCP, on any port, and keeps a {@link Dialogue} for each client and server. */
public final class SmbOverTcp {
  private static final int MAX_STREAMS = 256;
  private static final int MAX_PAIRS = 1024;

  private record Direction(Endpoints hosts, int ports) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Direction that && ports == that.ports && hosts.equals(that.hosts);
    }

    @Override
    public int hashCode() {
      return 8191 * hosts.hashCode() + ports;
    }
  }

  private final RecentMap<Direction, MessageStream> streams =
      new RecentMap<>(MAX_STREAMS, MessageStream::flush);
  private final Map<Endpoints, Dialogue> dialogues = new LinkedHashMap<>();
  private boolean anyStream;

  public void accept(TcpHeader header, Datagram segment) {
    int from = header.sourcePort();
    int to = header.destinationPort();
    Bytes data = segment.captured().part(header.size(), Integer.MAX_VALUE);
    boolean opens = header.syn() && (from == Ports.SMB || to == Ports.SMB);
    boolean starts = opens || MessageStream.startsMessage(data);
    if (!starts && (!anyStream || data.limit() == 0)) {
      return;
    }
    Endpoints hosts = Endpoints.of(segment, from == Ports.SMB || (to != Ports.SMB && from < to));
    var direction = new Direction(hosts, from << 16 | to);
    MessageStream stream = streams.get(direction);
    if (stream == null && starts) {
      stream =
          new MessageStream(
              header.firstByte(),
              (frame, message) -> {
                if (dialogues.size() < MAX_PAIRS || dialogues.containsKey(hosts)) {
                  dialogues.computeIfAbsent(hosts, Dialogue::new).accept(frame, message);
                }
              });
      streams.put(direction, stream);
      anyStream = true;
    }
    if (stream != null && !stream.accept(segment.frame(), header.firstByte(), data)) {
      streams.remove(direction);
    }
  }

  public List<Survey.Pair> finish() {
    streams.values().forEach(MessageStream::flush);
    Set<Address> listed =
        dialogues.values().stream().flatMap(Dialogue::listed).collect(Collectors.toSet());
    List<Survey.Pair> pairs = new ArrayList<>();
    dialogues.forEach((hosts, dialogue) -> {
      Survey.Pair pair = dialogue.result();
      // A further channel, to another address of the same server, does not ask for the list again.
      if (!(pair instanceof Survey.Undecided && listed.contains(hosts.server()))) {
        pairs.add(pair);
      }
    });
    return pairs;
  }
}
