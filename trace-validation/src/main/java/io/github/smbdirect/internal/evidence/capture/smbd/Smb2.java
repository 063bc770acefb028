package io.github.smbdirect.internal.evidence.capture.smbd;

import io.github.smbdirect.internal.protocol.Side;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * What an upper-layer message says about RDMA, if it is SMB2 in the clear (MS-SMB2 2.2.19, 2.2.21).
 */
record Smb2(List<Command> commands, boolean whole, boolean encrypted) {
  /** For a fragment that does not end a message. */
  static final Smb2 NOTHING = new Smb2(List.of(), true, false);

  /** For a message that is cut short or of another protocol. */
  static final Smb2 UNREADABLE = new Smb2(List.of(), false, false);

  private static final Smb2 ENCRYPTED = new Smb2(List.of(), false, true);

  private static final int SMB2_MAGIC = 0x424D53FE;
  private static final int SMB1_MAGIC = 0x424D53FF;
  private static final int ENCRYPTED_MAGIC = 0x424D53FD;
  private static final List<Code> CODES = List.of(Code.values());
  private static final List<String> NAMES =
      CODES.stream()
          .flatMap(code -> Stream.of("SMB2 " + code + " request", "SMB2 " + code + " response"))
          .toList();
  private static final int HEADER = 64;
  private static final int FIXED_PART = 48;

  private static final int CHANNEL_TRANSFORM = 3;
  private static final int DESCRIPTOR_BYTES = 16;

  /** The commands, in the order of their codes. The last stands for any other. */
  enum Code {
    NEGOTIATE,
    SESSION_SETUP,
    LOGOFF,
    TREE_CONNECT,
    TREE_DISCONNECT,
    CREATE,
    CLOSE,
    FLUSH,
    READ,
    WRITE,
    LOCK,
    IOCTL,
    CANCEL,
    ECHO,
    QUERY_DIRECTORY,
    CHANGE_NOTIFY,
    QUERY_INFO,
    SET_INFO,
    OPLOCK_BREAK,
    UNKNOWN
  }

  /**
   * One request or response of a compound.
   *
   * @param binds whether it is a SESSION_SETUP that adds a channel to a session
   * @param descriptors none unless it is an offloaded request
   */
  record Command(long messageId, Code code, boolean binds, List<Descriptor> descriptors) {
    /** Tells whether it is a WRITE, whose buffers the server reads. */
    boolean write() {
      return code == Code.WRITE;
    }
  }

  /** A Buffer Descriptor V1. */
  record Descriptor(long address, int token, long length) {}

  OptionalLong messageId() {
    return commands.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(commands.getFirst().messageId());
  }

  boolean saysNothing() {
    return whole && commands.isEmpty();
  }

  /** Tells who sent a message that starts with these bytes, if they are an SMB2 header. */
  static Optional<Side> sender(ByteBuffer start) {
    return start.limit() >= 20 && start.getInt(0) == SMB2_MAGIC && start.getChar(4) == HEADER
        ? Optional.of(isResponse(start) ? Side.LISTENER : Side.INITIATOR)
        : Optional.empty();
  }

  /** Names the first command of a message that starts with these bytes, or gives "". */
  static String name(ByteBuffer start) {
    if (start.limit() >= Integer.BYTES && start.getInt(0) == ENCRYPTED_MAGIC) {
      return "encrypted SMB3 message";
    }
    return sender(start).map(side -> NAMES.get(2 * number(start) + side.index())).orElse("");
  }

  private static boolean isResponse(ByteBuffer header) {
    return (header.getInt(16) & 1) != 0;
  }

  private static Code code(ByteBuffer header) {
    return CODES.get(number(header));
  }

  private static int number(ByteBuffer header) {
    return Math.min(header.getChar(12), CODES.size() - 1);
  }

  /**
   * Tells whether {@link #read} might look past this start of a message. Bulk data it never reads.
   */
  static boolean needsMore(ByteBuffer start) {
    if (start.limit() < HEADER + FIXED_PART) {
      return true;
    }
    return start.getInt(0) == SMB2_MAGIC && (start.getInt(20) != 0 || channel(start) != 0);
  }

  private static int channel(ByteBuffer bytes) {
    Code code = code(bytes);

    return isResponse(bytes) || (code != Code.READ && code != Code.WRITE)
        ? 0
        : bytes.getInt(HEADER + (code == Code.WRITE ? 32 : 36));
  }

  /** Reads the start of a message, in little-endian order. */
  static Smb2 read(ByteBuffer message) {
    if (message.limit() >= Integer.BYTES && message.getInt(0) == SMB1_MAGIC) {
      return NOTHING;
    }
    if (message.limit() >= Integer.BYTES && message.getInt(0) == ENCRYPTED_MAGIC) {
      return ENCRYPTED;
    }
    List<Command> commands = new ArrayList<>();
    try {
      for (ByteBuffer rest = message;
          rest.getInt(0) == SMB2_MAGIC;
          rest = from(rest, rest.getInt(20))) {
        // The header still tells something if the snap length has cut the rest.
        commands.add(command(rest, List.of()));
        if (channel(rest) != 0) {
          commands.set(commands.size() - 1, command(rest, descriptors(rest)));
        }
        if (rest.getInt(20) == 0) {
          return new Smb2(commands, true, false);
        }
        if (rest.getInt(20) < HEADER) {
          break;
        }
      }
      return new Smb2(commands, false, false);
    } catch (IndexOutOfBoundsException _) {
      return new Smb2(commands, false, false);
    }
  }

  private static Command command(ByteBuffer bytes, List<Descriptor> descriptors) {
    Code code = code(bytes);

    boolean binds =
        code == Code.SESSION_SETUP && !isResponse(bytes) && (bytes.get(HEADER + 2) & 1) != 0;
    return new Command(bytes.getLong(24), code, binds, descriptors);
  }

  private static List<Descriptor> descriptors(ByteBuffer bytes) {
    int field = HEADER + (code(bytes) == Code.WRITE ? 40 : 44);
    ByteBuffer info = from(bytes, Math.max(bytes.getChar(field), HEADER + FIXED_PART));
    int length = bytes.getChar(field + 2);
    if (channel(bytes) == CHANNEL_TRANSFORM) {
      length = info.getChar(2);
      info = from(info, info.getChar(0));
    }
    List<Descriptor> descriptors = new ArrayList<>();
    for (int at = 0; at + DESCRIPTOR_BYTES <= length; at += DESCRIPTOR_BYTES) {
      descriptors.add(
          new Descriptor(
              info.getLong(at), info.getInt(at + 8), Integer.toUnsignedLong(info.getInt(at + 12))));
    }
    return descriptors;
  }

  private static ByteBuffer from(ByteBuffer bytes, int offset) {
    return bytes.slice(offset, bytes.limit() - offset).order(ByteOrder.LITTLE_ENDIAN);
  }
}
