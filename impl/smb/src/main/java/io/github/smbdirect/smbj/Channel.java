package io.github.smbdirect.smbj;

import com.hierynomus.mssmb2.SMB2Packet;
import com.hierynomus.mssmb2.SMB2PacketHeader;
import com.hierynomus.mssmb2.messages.SMB2ReadRequest;
import com.hierynomus.mssmb2.messages.SMB2TreeConnectRequest;
import com.hierynomus.mssmb2.messages.SMB2WriteRequest;
import com.hierynomus.protocol.commons.buffer.Buffer.BufferException;
import com.hierynomus.protocol.transport.TransportException;
import com.hierynomus.smb.SMBBuffer;
import com.hierynomus.smb.SMBPacket;
import com.hierynomus.smbj.SmbConfig;
import com.hierynomus.smbj.connection.PacketEncryptor.EncryptedPacketWrapper;
import io.github.smbdirect.BufferDescriptor;
import io.github.smbdirect.Connection;
import io.github.smbdirect.fabric.Access;
import io.github.smbdirect.smbj.Loans.Loan;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how each READ's and WRITE's data travels on one connection: by RDMA if it may, and else
 * in a message that fits. Any thread may bring requests, and one brings the responses. Sections are
 * those of MS-SMB2.
 */
final class Channel {
  /** Less is quicker in a message. Linux draws the line here too. */
  private static final int SMALLEST_OFFLOAD = 4096;

  private static final int RDMA_V1 = 1;
  private static final int RDMA_V1_INVALIDATE = 2;

  // The NEGOTIATE response (2.2.4).
  private static final int SECURITY_MODE = 66;
  private static final int DIALECT_REVISION = 68;
  private static final int MAX_TRANSACT_SIZE = 92;
  private static final int MAX_READ_SIZE = 96;
  private static final int MAX_WRITE_SIZE = 100;
  private static final int SIGNING_REQUIRED = 2;
  private static final int SMB_3_0 = 0x0300;
  private static final int SMB_3_0_2 = 0x0302;

  // The TREE_CONNECT response (2.2.10).
  private static final int SHARE_TYPE = 66;
  private static final int DISK = 1;

  // READ and WRITE (2.2.19 to 2.2.22). All four messages have their length in one place.
  private static final int DATA_OFFSET = 66;
  private static final int LENGTH = 68;
  private static final int DATA_REMAINING = 72;
  private static final int WRITE_CHANNEL = 96;
  private static final int READ_CHANNEL = 100;

  private record Tree(long sessionId, long treeId) {
    Tree(SMB2PacketHeader header) {
      this(header.getSessionId(), header.getTreeId());
    }
  }

  private record Rdma(int channel, Loans loans) {}

  /** What is to be done with a request's final response before smbj gets it. */
  private interface Awaited {
    void answered(Response response) throws IOException, BufferException;
  }

  private final Connection connection;
  private final SmbConfig config;
  private final Sizes sizes;
  private final Map<Long, Awaited> awaited = new ConcurrentHashMap<>();

  /** On a pipe ksmbd ignores Channel, and would write nothing. */
  private final Set<Tree> disks = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Rdma rdma;

  Channel(Connection connection, SmbConfig config) {
    this.connection = connection;
    this.config = config;
    sizes = Sizes.of(connection.parameters());
  }

  Connection connection() {
    return connection;
  }

  /** Returns the message for {@code packet}, which the caller must send or end the connection. */
  ByteBuffer encode(SMBPacket<?, ?> packet) throws IOException, InterruptedException {
    if (packet instanceof SMB2Packet request) {
      SMB2Packet inner = request.getPacket();
      if (inner.getClass() == SMB2ReadRequest.class || inner.getClass() == SMB2WriteRequest.class) {
        return readOrWrite(request, inner instanceof SMB2ReadRequest);
      }
      if (inner instanceof SMB2TreeConnectRequest && !(request instanceof EncryptedPacketWrapper)) {
        awaited.put(request.getSequenceNumber(), this::treeConnected);
      }
    }
    var buffer = new SMBBuffer();
    serialize(packet, buffer);
    return ByteBuffer.wrap(buffer.array(), 0, buffer.wpos());
  }

  /** Makes {@code response} ready for smbj. After an exception the connection must end. */
  void decode(Response response) throws IOException, BufferException {
    if (response.isIntermediateAsyncResponse()) {
      return;
    }
    Awaited request = awaited.remove(response.getSequenceNumber());
    if (request != null) {
      request.answered(response);
    }
    if (response.succeeded()) {
      switch (response.getHeader().getMessage()) {
        case SMB2_NEGOTIATE -> negotiated(response);
        case SMB2_TREE_DISCONNECT -> disks.remove(new Tree(response.getHeader()));
        default -> {}
      }
    }
  }

  /**
   * Lowers the server's limits to what can be carried. Whether smbj will sign is often not known
   * yet, so a request that turns out to be too large for a message is shortened later.
   */
  private void negotiated(Response response) throws BufferException {
    int transact = Math.min(config.getTransactBufferSize(), response.size(MAX_TRANSACT_SIZE));
    int read = Math.min(config.getReadBufferSize(), response.size(MAX_READ_SIZE));
    int write = Math.min(config.getWriteBufferSize(), response.size(MAX_WRITE_SIZE));
    int dialect = response.u16(DIALECT_REVISION);
    boolean secured =
        config.isEncryptData()
            || config.isSigningRequired()
            || (response.u16(SECURITY_MODE) & SIGNING_REQUIRED) != 0;
    int byRdma = dialect < SMB_3_0 || secured ? 0 : sizes.rdma();
    read = Sizes.fit(read, Math.max(byRdma, sizes.inbound()));
    write = Sizes.fit(write, Math.max(byRdma, sizes.outbound()));
    response.amend(
        Map.of(
            MAX_TRANSACT_SIZE,
            Sizes.fit(transact, Math.min(sizes.inbound(), sizes.outbound())),
            MAX_READ_SIZE,
            read,
            MAX_WRITE_SIZE,
            write < Sizes.UNIT ? write : Sizes.wholeUnits(write)),
        null);
    if (rdma == null && dialect >= SMB_3_0 && sizes.rdma() > 0) {
      boolean invalidate = dialect >= SMB_3_0_2 && connection.device().invalidation();
      int largest = Math.max(Sizes.UNIT, Math.min(sizes.rdma(), Math.max(read, write)));
      rdma = new Rdma(invalidate ? RDMA_V1_INVALIDATE : RDMA_V1, new Loans(connection, largest));
    }
  }

  private void treeConnected(Response response) throws BufferException {
    if (response.succeeded() && (response.u16(SHARE_TYPE) & 0xFF) == DISK) {
      disks.add(new Tree(response.getHeader()));
    } else {
      disks.remove(new Tree(response.getHeader()));
    }
  }

  private ByteBuffer readOrWrite(SMB2Packet request, boolean read)
      throws IOException, InterruptedException {
    int wanted = Math.min(request.getMaxPayloadSize(), request.getCreditsAssigned() * Sizes.UNIT);
    boolean bare = request instanceof SMB2ReadRequest || request instanceof SMB2WriteRequest;
    Rdma way = rdma;
    if (bare
        && way != null
        && wanted >= SMALLEST_OFFLOAD
        && disks.contains(new Tree(request.getHeader()))) {
      int size = Sizes.fit(wanted, way.loans().blockSize());
      Access right = read ? Access.REMOTE_WRITE : Access.REMOTE_READ;
      Loan loan =
          way.channel() == RDMA_V1
              ? way.loans().lend(size, right)
              : way.loans().lend(size, right, Access.REMOTE_INVALIDATE);
      if (loan != null) {
        return offloaded(request, read, way, loan);
      }
    }
    int size = Sizes.fit(wanted, read ? sizes.inbound() : sizes.outbound());
    var buffer = new RequestBuffer(request, size, null);
    int headers =
        RequestBuffer.FIXED
            + (request instanceof EncryptedPacketWrapper ? Sizes.TRANSFORM_HEADER : 0);
    buffer.ensureCapacity(headers + (read ? 1 : size));
    serialize(request, buffer);
    if (!read) {
      requireTaken(buffer.wpos() - headers, size);
    }
    return buffer.message();
  }

  private ByteBuffer offloaded(SMB2Packet request, boolean read, Rdma way, Loan loan)
      throws IOException {
    int size = (int) loan.memory().byteSize();
    var buffer = new RequestBuffer(request, size, read ? null : loan.memory());
    try {
      request.write(buffer);
    } catch (RuntimeException e) {
      // The program's source of data failed.
      way.loans().takeBack(loan, 0);
      throw e;
    }
    List<BufferDescriptor> descriptors = loan.registration().descriptors();
    int infoLength = descriptors.size() * BufferDescriptor.BYTES;
    int channel = read ? READ_CHANNEL : WRITE_CHANNEL;
    ByteBuffer message =
        ByteBuffer.allocate(RequestBuffer.FIXED + infoLength)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(buffer.array(), 0, RequestBuffer.FIXED)
            .putInt(channel, way.channel())
            .putShort(channel + 8, (short) RequestBuffer.FIXED) // ChannelInfoOffset
            .putShort(channel + 10, (short) infoLength);
    descriptors.forEach(descriptor -> descriptor.encode(message));
    if (!read) {
      requireTaken(buffer.diverted(), size);
      message.putShort(DATA_OFFSET, (short) 0).putInt(LENGTH, 0);
      message.putInt(channel + 4, size); // RemainingBytes
    }
    awaited.put(
        request.getSequenceNumber(),
        read
            ? response -> readAnswered(response, way.loans(), loan)
            : response -> writeAnswered(response, way.loans(), loan));
    return message.flip();
  }

  private static void readAnswered(Response response, Loans loans, Loan loan)
      throws IOException, BufferException {
    // A server that ignores Channel sends the data in its response.
    if (!response.succeeded() || response.size(LENGTH) != 0) {
      loans.takeBack(loan, 0);
      return;
    }
    int count = response.size(DATA_REMAINING);
    if (count > loan.memory().byteSize()) {
      throw new TransportException(
          "the server answered a READ for %d bytes with %d"
              .formatted(loan.memory().byteSize(), count));
    }
    response.amend(Map.of(LENGTH, count), loans.takeBack(loan, count));
  }

  private static void writeAnswered(Response response, Loans loans, Loan loan)
      throws IOException, BufferException {
    loans.takeBack(loan, 0);
    if (response.succeeded() && response.size(LENGTH) == 0) {
      throw new TransportException(
          "the server wrote none of the %d bytes that it was to fetch by RDMA"
              .formatted(loan.memory().byteSize()));
    }
  }

  /** smbj takes whole units from its source, whatever length it announces. */
  private static void requireTaken(long taken, int announced) throws TransportException {
    if (taken != announced) {
      throw new TransportException(
          "smbj took %d bytes for a WRITE of %d, which would leave a hole in the file"
              .formatted(taken, announced));
    }
  }

  /** One at a time, as smbj's own transport does it. */
  private synchronized void serialize(SMBPacket<?, ?> packet, SMBBuffer buffer) {
    packet.write(buffer);
  }
}
