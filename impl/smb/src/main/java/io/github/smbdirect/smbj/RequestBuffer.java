package io.github.smbdirect.smbj;

import com.hierynomus.mssmb2.SMB2Packet;
import com.hierynomus.mssmb2.SMB2PacketHeader;
import com.hierynomus.protocol.commons.buffer.Buffer;
import com.hierynomus.smb.SMBBuffer;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Takes a READ or WRITE from smbj, and can make it move less data than it has paid for.
 *
 * <p>The request has already spent a MessageId for each credit, so its CreditCharge must stand. But
 * smbj sizes the body by asking the header again, and by then the header is in this buffer. That
 * works under a signature too. An encrypted request is built elsewhere, and cannot be shortened.
 */
final class RequestBuffer extends SMBBuffer {
  /** Where Buffer begins, in both requests (MS-SMB2 2.2.19, 2.2.21). */
  static final int FIXED = 112;

  private final SMB2PacketHeader header;
  private final int units;
  private final @Nullable MemorySegment data;
  private long diverted;

  /** Takes {@code request} for {@code size} bytes. A WRITE's go to {@code data}, if given. */
  RequestBuffer(SMB2Packet request, int size, @Nullable MemorySegment data) {
    header = request.getHeader();
    units = Math.max(1, Math.ceilDiv(size, Sizes.UNIT));
    this.data = data;
  }

  /** Returns the bytes that were meant for {@code data}, even those that did not fit. */
  long diverted() {
    return diverted;
  }

  ByteBuffer message() {
    return ByteBuffer.wrap(array(), 0, wpos()).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public Buffer<SMBBuffer> putRawBytes(byte[] bytes, int offset, int length) {
    if (data == null || wpos() < FIXED) {
      super.putRawBytes(bytes, offset, length);
      if (wpos() == SMB2PacketHeader.STRUCTURE_SIZE) {
        header.setCreditCharge(units);
      }
      return this;
    }
    if (diverted + length <= data.byteSize()) {
      MemorySegment.copy(bytes, offset, data, ValueLayout.JAVA_BYTE, diverted, length);
    }
    diverted += length;
    return this;
  }

  @Override
  public Buffer<SMBBuffer> putByte(byte b) {
    return putRawBytes(new byte[] {b});
  }

  @Override
  public Buffer<SMBBuffer> putBuffer(Buffer<? extends Buffer<?>> buffer) {
    return putRawBytes(buffer.array(), buffer.rpos(), buffer.available());
  }
}
