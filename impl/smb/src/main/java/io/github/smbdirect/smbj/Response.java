package io.github.smbdirect.smbj;

import com.hierynomus.mssmb2.SMB2PacketData;
import com.hierynomus.protocol.commons.buffer.Buffer.BufferException;
import com.hierynomus.smb.SMBBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One SMB2 response, of which smbj can be made to parse other values than were sent. The bytes stay
 * as they came, since a signature or the hash of SMB 3.1.1 may cover them.
 */
final class Response extends SMB2PacketData {
  private Response(byte[] message) throws BufferException {
    super(message);
    getHeader().setNextCommandOffset(0);
  }

  /** Takes a compound apart. smbj would look for each part's data from the start of the first. */
  static List<Response> split(byte[] message) throws BufferException {
    List<Response> parts = new ArrayList<>();
    var whole = new SMBBuffer(message);
    int start = 0;
    while (true) {
      whole.skip(20);
      long next = whole.readUInt32(); // NextCommand
      if (next == 0) {
        parts.add(
            new Response(
                start == 0 ? message : Arrays.copyOfRange(message, start, message.length)));
        return parts;
      }
      if (next > message.length - start) {
        throw new BufferException("a NextCommand of " + next + " points past the message's end");
      }
      parts.add(new Response(Arrays.copyOfRange(message, start, start + (int) next)));
      start += (int) next;
      whole.rpos(start);
    }
  }

  boolean succeeded() {
    return getHeader().getStatusCode() == 0;
  }

  int u16(int offset) throws BufferException {
    return at(offset).readUInt16();
  }

  /** Returns the 32 bits at {@code offset}, or the largest {@code int} if they are more. */
  int size(int offset) throws BufferException {
    return (int) Math.min(Integer.MAX_VALUE, at(offset).readUInt32());
  }

  private SMBBuffer at(int offset) {
    var buffer = new SMBBuffer(dataBuffer.array());
    buffer.rpos(offset);
    return buffer;
  }

  /** Has smbj find these sizes at these offsets, and {@code data} in a READ's Buffer. */
  void amend(Map<Integer, Integer> sizes, byte @Nullable [] data) {
    int position = dataBuffer.rpos();
    dataBuffer =
        new SMBBuffer(dataBuffer.array()) {
          @Override
          public int readUInt32AsInt() throws BufferException {
            int offset = rpos();
            skip(Integer.BYTES);
            return sizes.getOrDefault(offset, size(offset));
          }

          @Override
          public byte[] readRawBytes(int length) throws BufferException {
            return data == null ? super.readRawBytes(length) : data;
          }
        };
    dataBuffer.rpos(position);
  }
}
