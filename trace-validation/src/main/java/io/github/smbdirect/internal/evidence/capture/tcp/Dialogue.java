package io.github.smbdirect.internal.evidence.capture.tcp;

import io.github.smbdirect.internal.diagnosis.RdmaCondition;
import io.github.smbdirect.internal.evidence.capture.net.Address;
import io.github.smbdirect.internal.evidence.capture.rdma.Survey;
import io.github.smbdirect.internal.input.Frame;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.Certainty;
import io.github.smbdirect.internal.results.Observation;
import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Phrase;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a client and a server have told each other over TCP that bears on RDMA. Where their
 * connections differ the best case counts, since one is enough. Offsets are those of MS-SMB2 2.2.
 */
final class Dialogue {
  private static final byte SMB1 = (byte) 0xff;
  private static final byte SMB2 = (byte) 0xfe;
  private static final byte ENCRYPTED = (byte) 0xfd;
  private static final int HEADER = 64;
  private static final int NEGOTIATE = 0;
  private static final int SESSION_SETUP = 1;
  private static final int IOCTL = 11;
  private static final int SMB1_NEGOTIATE = 0x72;
  private static final int SMB_1 = 0x100;
  private static final int SMB_3 = 0x300;
  private static final int ANY_SMB_2 = 0x2ff;
  private static final int MULTICHANNEL = 8;
  private static final int GUEST_OR_ANONYMOUS = 3;
  private static final int QUERY_INTERFACES = 0x001401fc;
  private static final int PENDING = 0x103;
  private static final int MAX_ADDRESSES_SHOWN = 4;

  /** One end's NEGOTIATE. A client's dialect is the highest that it offers. */
  private record Terms(Frame frame, int dialect, boolean multichannel) {
    Terms orBetter(@Nullable Terms other) {
      return other != null && other.rank() >= rank() ? other : this;
    }

    private int rank() {
      return 2 * dialect + (multichannel ? 1 << 20 : 0);
    }
  }

  private final Endpoints hosts;
  private @Nullable Terms client;
  private @Nullable Terms server;
  private @Nullable Frame guest;
  private boolean user;
  private @Nullable Frame encrypted;
  private long query = -1;
  private @Nullable Phrase refusal;
  private @Nullable InterfaceList interfaces;

  Dialogue(Endpoints hosts) {
    this.hosts = hosts;
  }

  /** Takes a message, which may be a compound, or cut short. */
  void accept(Frame frame, ByteBuffer message) {
    if (message.get(0) == ENCRYPTED && encrypted == null) {
      encrypted = frame;
    } else if (message.get(0) == SMB1 && message.limit() > 9) {
      // A client of any age may open with SMB1, so only a response tells.
      if (message.get(4) == SMB1_NEGOTIATE && message.get(9) < 0) {
        server = new Terms(frame, SMB_1, false).orBetter(server);
      }
    }
    ByteBuffer rest = message;
    while (rest.limit() >= HEADER + 4 && rest.get(0) == SMB2) {
      if ((rest.get(16) & 1) == 0) {
        request(frame, rest);
      } else {
        response(frame, rest);
      }
      int next = rest.getInt(20);
      if (next < HEADER || next > rest.limit()) {
        return;
      }
      rest = rest.slice(next, rest.limit() - next).order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  private void request(Frame frame, ByteBuffer message) {
    int command = message.getChar(12);
    if (command == NEGOTIATE && message.limit() >= 100 + 2 * message.getChar(66)) {
      int highest = 0;
      for (int i = 0; i < message.getChar(66); i++) {
        highest = Math.max(highest, message.getChar(100 + 2 * i));
      }
      client = new Terms(frame, highest, (message.get(72) & MULTICHANNEL) != 0).orBetter(client);
    } else if (command == IOCTL && isQuery(message)) {
      query = message.getLong(24);
    }
  }

  private void response(Frame frame, ByteBuffer message) {
    int command = message.getChar(12);
    int status = message.getInt(8);
    if (status != 0) {
      // An error response does not say which control code it answers.
      if (command == IOCTL && status != PENDING && message.getLong(24) == query) {
        refusal = Phrase.of("status %s at %s", "0x%08x".formatted(status), frame);
      }
    } else if (command == NEGOTIATE && message.limit() >= 92 && message.getChar(68) != ANY_SMB_2) {
      boolean multichannel = (message.get(88) & MULTICHANNEL) != 0;
      server = new Terms(frame, message.getChar(68), multichannel).orBetter(server);
    } else if (command == SESSION_SETUP) {
      user |= (message.get(66) & GUEST_OR_ANONYMOUS) == 0;
      guest = guest == null ? frame : guest;
    } else if (command == IOCTL && message.limit() >= 104 && isQuery(message)) {
      if (interfaces == null || interfaces.rdma().isEmpty()) {
        interfaces = InterfaceList.parse(frame, message).orElse(interfaces);
      }
    }
  }

  private static boolean isQuery(ByteBuffer ioctl) {
    return ioctl.limit() >= 72 && ioctl.getInt(68) == QUERY_INTERFACES;
  }

  /** Returns all the addresses that the server has listed. */
  Stream<Address> listed() {
    return interfaces == null
        ? Stream.empty()
        : Stream.concat(interfaces.rdma().stream(), interfaces.plain().stream());
  }

  Survey.Pair result() {
    List<Observation> failures = failures();
    if (!failures.isEmpty()) {
      return new Survey.Hindered(failures);
    }
    if (interfaces != null) {
      return new Survey.Offered(
          Phrase.of(
              "%s offers %s RDMA on %s at %s",
              hosts.server(), hosts.client(), shown(interfaces.rdma()), interfaces.frame()));
    }
    Phrase hidden =
        encrypted != null
            ? Phrase.of(
                "The session is encrypted (%s), which hides the server's list of interfaces.",
                encrypted)
            : Phrase.of(
                "The capture lacks the server's list of interfaces, which a client asks for just after it connects: record whole frames from before the mount.");
    return new Survey.Undecided(
        ObservationKind.RDMA_NOT_USED
            .observed(
                "%s and %s speak SMB over TCP%s. %s",
                hosts.client(),
                hosts.server(),
                server == null ? "" : ", with " + name(server.dialect) + " and multichannel",
                hidden)
            .advising(
                "On a Windows client, Get-SmbMultichannelConnection shows whether RDMA is used as well. A Linux client must mount with -o rdma. See docs/guides/rdma-not-used.md.")
            .with(Certainty.UNKNOWN)
            .headed("the capture shows SMB over TCP only, and not why"));
  }

  private List<Observation> failures() {
    if (client != null && client.dialect < SMB_3 && (server == null || server.dialect < SMB_3)) {
      return List.of(tooOld(hosts.client(), "offers at most", client).about(Side.INITIATOR));
    }
    if (server != null && server.dialect < SMB_3) {
      return List.of(
          tooOld(hosts.server(), "chose", server).about(client == null ? null : Side.LISTENER));
    }
    List<Observation> failures = new ArrayList<>();
    // Windows shows the capability only to a client that has it.
    if (client != null && !client.multichannel) {
      failures.add(lacks(RdmaCondition.CLIENT_MULTICHANNEL, hosts.client(), client));
    } else if (server != null && !server.multichannel) {
      failures.add(lacks(RdmaCondition.SERVER_MULTICHANNEL, hosts.server(), server));
    }
    if (guest != null && !user) {
      failures.add(
          RdmaCondition.USER.fails(
              "%s took %s for a guest at %s.", hosts.server(), hosts.client(), guest));
    }
    if (interfaces != null && interfaces.rdma().isEmpty()) {
      List<Address> plain = interfaces.plain();
      failures.add(
          RdmaCondition.SERVER_INTERFACE.fails(
              "%s lists no RDMA-capable interface at %s%s. So %s stays on TCP, and recording elsewhere will not help.",
              hosts.server(),
              interfaces.frame(),
              Phrase.when(!plain.isEmpty(), ", only %s", shown(plain)),
              hosts.client()));
    } else if (interfaces == null && refusal != null && failures.isEmpty()) {
      failures.add(
          RdmaCondition.SERVER_INTERFACE.fails(
              "%s would not list its interfaces (%s), so %s knows of none for RDMA.",
              hosts.server(), refusal, hosts.client()));
    }
    return failures;
  }

  private static Observation tooOld(Address host, String verb, Terms terms) {
    return RdmaCondition.DIALECT.fails(
        "%s %s %s at %s.", host, verb, name(terms.dialect), terms.frame);
  }

  private static Observation lacks(RdmaCondition condition, Address host, Terms terms) {
    return condition.fails(
        "%s negotiates over TCP without the multichannel capability at %s.", host, terms.frame);
  }

  private static String name(int dialect) {
    return "SMB %d.%d%s"
        .formatted(
            dialect >> 8, dialect >> 4 & 15, (dialect & 15) == 0 ? "" : "." + (dialect & 15));
  }

  private static String shown(List<Address> addresses) {
    String more = addresses.size() > MAX_ADDRESSES_SHOWN ? " and more" : "";
    return addresses.stream()
        .limit(MAX_ADDRESSES_SHOWN)
        .map(Address::toString)
        .collect(Collectors.joining(", ", "", more));
  }
}
