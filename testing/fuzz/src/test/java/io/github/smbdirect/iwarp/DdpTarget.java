package io.github.smbdirect.iwarp;

import static io.github.smbdirect.internal.fuzz.Target.require;

import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.fabric.CompletionStatus;
import io.github.smbdirect.internal.fuzz.Pieces;
import io.github.smbdirect.internal.fuzz.Target;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/**
 * DDP segments, into the part of the fabric that stores a peer's bytes. Only the ranges that the
 * peer was given may change or be read, and a segment that is refused changes nothing.
 *
 * <p>Real tokens and addresses are random, so an input names a region by its number and a place by
 * its offset.
 */
public final class DdpTarget implements Target {
  private static final int INBOX = 0;
  private static final int WRITABLE = 1;
  private static final int READABLE = 2;
  private static final int READ_SINK = 3;
  private static final int CLOSED = 4;
  private static final List<Set<Access>> RIGHTS =
      List.of(
          Set.of(Access.LOCAL_WRITE),
          Set.of(Access.REMOTE_WRITE, Access.REMOTE_INVALIDATE),
          Set.of(Access.REMOTE_READ),
          Set.of(Access.LOCAL_WRITE),
          Set.of(Access.REMOTE_WRITE, Access.REMOTE_READ));
  private static final int SIZE = 256;

  /** The work that is posted covers this much, from this offset, and not its whole region. */
  private static final int POSTED = 64;

  private final MemorySegment memory = Arena.ofAuto().allocate(RIGHTS.size() * SIZE);
  private final SocketBuffer arrived = new SocketBuffer();
  private final ByteBuffer input = arrived.bytes;

  @Override
  public List<byte[]> seeds() {
    ByteBuffer request = ByteBuffer.allocate(28).putInt(9).putLong(0).putInt(100);
    byte[] read = request.putInt(READABLE).putLong(8).array();
    byte[] data = new byte[POSTED / 2];
    Arrays.fill(data, (byte) 7);
    return List.of(
        Pieces.join(
            List.of(
                new byte[] {0},
                untagged(Fpdu.SEND, false, Fpdu.SEND_QUEUE, 1, 0, data),
                untagged(Fpdu.SEND, true, Fpdu.SEND_QUEUE, 1, data.length, data),
                tagged(Fpdu.WRITE, true, WRITABLE, SIZE - data.length, data),
                untagged(Fpdu.READ_REQUEST, true, Fpdu.READ_QUEUE, 1, 0, read),
                tagged(Fpdu.READ_RESPONSE, false, READ_SINK, POSTED, data),
                tagged(Fpdu.READ_RESPONSE, true, READ_SINK, POSTED + data.length, data),
                untagged(Fpdu.SEND_INVALIDATE, true, Fpdu.SEND_QUEUE, 2, 0, data),
                tagged(Fpdu.WRITE, true, WRITABLE, 0, data))),
        Pieces.join(
            List.of(
                new byte[] {1},
                untagged(Fpdu.SEND, true, Fpdu.SEND_QUEUE, 1, 0, new byte[0]),
                untagged(Fpdu.SEND_SOLICITED, true, Fpdu.SEND_QUEUE, 2, 0, data),
                untagged(Fpdu.TERMINATE, true, Fpdu.TERMINATE_QUEUE, 1, 0, new byte[4]))));
  }

  @Override
  public boolean run(byte[] segments) throws IOException {
    memory.fill((byte) 0xA5);
    var registry = new RegionTable(new ReentrantLock());
    List<IwarpRegion> regions = new ArrayList<>();
    for (Set<Access> rights : RIGHTS) {
      regions.add(registry.add(memory.asSlice((long) regions.size() * SIZE, SIZE), rights));
    }
    regions.get(CLOSED).close();
    var queues = new QueuePair(1, 2);
    queues.inboundReads = 2;
    List<Work> posted =
        List.of(
            queues.receives.post(0, Work.RECEIVE, regions.get(INBOX), POSTED, POSTED),
            queues.receives.post(1, Work.RECEIVE, regions.get(INBOX), 2 * POSTED, POSTED),
            queues.sends.post(2, Fpdu.READ_REQUEST, regions.get(READ_SINK), POSTED, POSTED));
    queues.reads.add(posted.getLast());
    boolean ready = segments.length > 0 && (segments[0] & 1) != 0;
    var placer = new Placer(queues, registry, ready ? MpaFrame.RTR_SEND : 0);
    List<byte[]> pieces = Pieces.split(segments);
    for (byte[] segment : pieces.subList(1, pieces.size())) {
      load(segment, regions);
      if (!place(placer, posted, regions.get(WRITABLE))) {
        break;
      }
    }
    require(queues.responses.size() <= queues.inboundReads, "the Read depth is kept");
    for (Work read; (read = queues.responses.current()) != null; queues.responded()) {
      require(
          read.length == 0
              || (read.memory == regions.get(READABLE)
                  && read.offset >= 0
                  && read.length > 0
                  && read.offset <= SIZE - read.length),
          "only readable memory is read");
    }
    require(regions.get(READABLE).valid, "nothing is invalidated without the right");
    return posted.getFirst().status == CompletionStatus.SUCCESS;
  }

  private boolean place(Placer placer, List<Work> posted, IwarpRegion writable) {
    MemorySegment expected = MemorySegment.ofArray(new byte[RIGHTS.size() * SIZE]).copyFrom(memory);
    List<Work> open = posted.stream().filter(work -> work.status == null).toList();
    boolean mayWrite = writable.valid;
    try {
      placer.place(arrived, 0, false);
    } catch (Termination _) {
      require(expected.mismatch(memory) < 0, "a segment that is refused changes nothing");
      return false;
    }
    for (Work work : open) {
      require(work.moved >= 0 && work.moved <= work.length, "work gets no more than it asked for");
      long start = work.memory().bytes.address() - memory.address() + work.offset;
      MemorySegment.copy(memory, start, expected, start, work.moved);
    }
    if (mayWrite) {
      MemorySegment.copy(writable.bytes, 0, expected, WRITABLE * SIZE, SIZE);
    }
    require(expected.mismatch(memory) < 0, "only what the peer was given changes");
    return true;
  }

  private void load(byte[] segment, List<IwarpRegion> regions) {
    int length = Math.min(segment.length, 0xFFFF);
    input.put(0, new byte[64]).putChar(0, (char) length).put(Fpdu.LENGTH_SIZE, segment, 0, length);
    boolean tagged = (input.get(Fpdu.DDP_CONTROL) & Fpdu.TAGGED) != 0;
    boolean read = (input.get(Fpdu.RDMAP_CONTROL) & Fpdu.OPCODE_MASK) == Fpdu.READ_REQUEST;
    int token = read ? Fpdu.SOURCE_STAG : Fpdu.STAG;
    int number = input.getInt(token);
    if (number >= 0 && number < regions.size()) {
      input.putInt(token, regions.get(number).token());
      if (tagged || read) {
        input.putLong(token + 4, input.getLong(token + 4) + regions.get(number).address());
      }
    }
  }

  private static byte[] untagged(
      int opcode, boolean last, int queue, int number, int offset, byte[] data) {
    ByteBuffer segment = ByteBuffer.allocate(18 + data.length).put((byte) (last ? 0x41 : 0x01));
    segment.put((byte) (0x40 | opcode)).putInt(WRITABLE).putInt(queue).putInt(number);
    return segment.putInt(offset).put(data).array();
  }

  private static byte[] tagged(int opcode, boolean last, int region, long offset, byte[] data) {
    ByteBuffer segment = ByteBuffer.allocate(14 + data.length).put((byte) (last ? 0xC1 : 0x81));
    return segment.put((byte) (0x40 | opcode)).putInt(region).putLong(offset).put(data).array();
  }
}
