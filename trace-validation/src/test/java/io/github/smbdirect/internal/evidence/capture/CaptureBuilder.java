package io.github.smbdirect.internal.evidence.capture;

import io.github.smbdirect.internal.input.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;

/** A capture as a list of records, to edit and write back. Every edit returns a new capture. */
public record CaptureBuilder(List<Entry> entries) {
  public static final int ETHERNET = 1;

  /** One record. {@code length} is the frame's length on the wire. */
  public record Entry(long nanos, int length, byte[] bytes) {
    public Entry(long nanos, byte[] bytes) {
      this(nanos, bytes.length, bytes);
    }

    public Entry at(long newNanos) {
      return new Entry(newNanos, length, bytes);
    }

    /**
     * Returns a copy in which {@code edit} has changed bytes, as if it had been sent so. The buffer
     * is big-endian.
     */
    public Entry edited(Consumer<ByteBuffer> edit) {
      byte[] copy = bytes.clone();
      edit.accept(ByteBuffer.wrap(copy));
      if (bytes.length > 58 && Arrays.equals(bytes, withIcrc(bytes))) {
        copy = withIcrc(copy);
      }
      return new Entry(nanos, length, copy);
    }

    /** Returns a copy that was damaged on its way. */
    public Entry flipped(int bit) {
      byte[] copy = bytes.clone();
      copy[bit / 8] ^= (byte) (1 << bit % 8);
      return new Entry(nanos, length, copy);
    }

    /** For RoCEv2 in IPv4. The eight bytes before the IP header stand in for InfiniBand's own. */
    private static byte[] withIcrc(byte[] frame) {
      byte[] masked = frame.clone();
      for (int at : new int[] {6, 7, 8, 9, 10, 11, 12, 13, 15, 22, 24, 25, 40, 41, 46}) {
        masked[at] = -1;
      }
      var crc = new CRC32();
      crc.update(masked, 6, frame.length - 10);
      return ByteBuffer.wrap(frame.clone())
          .order(ByteOrder.LITTLE_ENDIAN)
          .putInt(frame.length - 4, (int) crc.getValue())
          .array();
    }

    public Entry snapped(int snapLength) {
      return new Entry(nanos, length, Arrays.copyOf(bytes, Math.min(snapLength, bytes.length)));
    }

    /** The methods from here on expect Ethernet and plain IPv4, as the stored captures have. */
    public boolean fromInitiator() {
      return bytes[29] == 1;
    }

    public boolean isTcp() {
      return bytes[23] == 6;
    }

    /** Returns where the TCP or UDP payload starts. */
    public int payloadOffset() {
      return 34 + (isTcp() ? (bytes[46] >> 4 & 15) * 4 : 8);
    }

    /** Returns where the message starts, if this frame begins with the start of a Send. */
    public int sendOffset() {
      int start = payloadOffset();
      return start + (isTcp() ? 20 : bytes[start] == 0x17 || bytes[start] == 0x05 ? 16 : 12);
    }
  }

  public CaptureBuilder {
    entries = List.copyOf(entries);
  }

  /** Loads a stored capture by a name such as {@code 6.12-siw-guest-small}. */
  public static CaptureBuilder load(String name) {
    try (InputStream in = new GZIPInputStream(resource(name + ".pcap.gz"))) {
      return parse(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Opens a file of the stored captures' folder. */
  public static InputStream resource(String file) {
    return Objects.requireNonNull(
        CaptureBuilder.class.getResourceAsStream("/captures/" + file), file);
  }

  /** Parses a little-endian pcap file. */
  private static CaptureBuilder parse(byte[] pcap) {
    ByteBuffer file = ByteBuffer.wrap(pcap).order(ByteOrder.LITTLE_ENDIAN);
    long unit = file.getInt() == 0xa1b23c4d ? 1 : 1000;
    List<Entry> entries = new ArrayList<>();
    for (file.position(24); file.hasRemaining(); ) {
      long nanos = file.getInt() * 1_000_000_000L + file.getInt() * unit;
      byte[] bytes = new byte[file.getInt()];
      int length = file.getInt();
      file.get(bytes);
      entries.add(new Entry(nanos, length, bytes));
    }
    return new CaptureBuilder(entries);
  }

  public int size() {
    return entries.size();
  }

  /** Returns a record by its frame number, counted from 1. */
  public Entry frame(long number) {
    return entries.get((int) number - 1);
  }

  /** Changes bytes of one frame, counted from 1. */
  public CaptureBuilder edit(long number, Consumer<ByteBuffer> edit) {
    return rearranged(list -> list.set((int) number - 1, frame(number).edited(edit)));
  }

  /** Keeps the frames from {@code first} to {@code last}, both included. */
  public CaptureBuilder frames(int first, int last) {
    return new CaptureBuilder(entries.subList(first - 1, last));
  }

  /** Drops the frames from {@code first} to {@code last}, both included. */
  public CaptureBuilder without(int first, int last) {
    return rearranged(list -> list.subList(first - 1, last).clear());
  }

  public CaptureBuilder map(UnaryOperator<Entry> change) {
    return new CaptureBuilder(entries.stream().map(change).toList());
  }

  /** Gives each frame other bytes, and keeps its time. */
  public CaptureBuilder rewrapped(Function<Entry, byte[]> wrap) {
    return map(entry -> new Entry(entry.nanos(), wrap.apply(entry)));
  }

  /** Damages one bit of a frame, counted from 1. */
  public CaptureBuilder flip(int number, int bit) {
    return rearranged(list -> list.set(number - 1, frame(number).flipped(bit)));
  }

  /** Repeats the last frame some seconds later, with more TCP flags set. */
  public CaptureBuilder repeatingLast(int seconds, int flags) {
    Entry last = entries.getLast();
    Entry late =
        last.at(last.nanos() + seconds * 1_000_000_000L)
            .edited(frame -> frame.put(47, (byte) (frame.get(47) | flags)));
    return rearranged(list -> list.add(late));
  }

  public CaptureBuilder filter(Predicate<Entry> keep) {
    return new CaptureBuilder(entries.stream().filter(keep).toList());
  }

  public CaptureBuilder rearranged(Consumer<List<Entry>> change) {
    List<Entry> copy = new ArrayList<>(entries);
    change.accept(copy);
    return new CaptureBuilder(copy);
  }

  public byte[] pcap() {
    return pcap(ETHERNET, ByteOrder.LITTLE_ENDIAN, true);
  }

  public byte[] pcap(int linkType, ByteOrder order, boolean nanoseconds) {
    int size = 24 + entries.stream().mapToInt(entry -> 16 + entry.bytes.length).sum();
    ByteBuffer file = ByteBuffer.allocate(size).order(order);
    file.putInt(nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4).putShort((short) 2).putShort((short) 4);
    file.putLong(0).putInt(262_144).putInt(linkType);
    for (Entry entry : entries) {
      file.putInt((int) (entry.nanos / 1_000_000_000));
      file.putInt((int) (entry.nanos % 1_000_000_000) / (nanoseconds ? 1 : 1000));
      file.putInt(entry.bytes.length).putInt(entry.length).put(entry.bytes);
    }
    return file.array();
  }

  public byte[] pcapng(int linkType) {
    Pcapng file = new Pcapng().section(ByteOrder.LITTLE_ENDIAN).tap(linkType, 9, 0);
    entries.forEach(entry -> file.packet(6, 0, entry.nanos(), entry.bytes()));
    return file.bytes();
  }

  public Source source() throws IOException {
    return Source.of("test.pcap", pcap());
  }
}
