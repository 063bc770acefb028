package io.github.smbdirect.internal.fuzz;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Ethernet frames, taken out of the stored captures and put into new files. */
final class Frames {
  private static final int ETHERNET = 1;
  private static final int MICROS_APART = 300_000;

  private Frames() {}

  static List<byte[]> stored(String name) throws IOException {
    ByteBuffer file = ByteBuffer.wrap(Evidence.stored("captures/" + name + ".pcap.gz"));
    file.order(ByteOrder.LITTLE_ENDIAN).position(24);
    List<byte[]> frames = new ArrayList<>();
    while (file.hasRemaining()) {
      byte[] frame = new byte[file.getInt(file.position() + 8)];
      file.position(file.position() + 16).get(frame);
      frames.add(frame);
    }
    return frames;
  }

  /** Returns the frames from {@code first} on that fit into so many bytes, cutting huge ones. */
  static List<byte[]> stretch(List<byte[]> frames, int first, int bytes) {
    List<byte[]> taken = new ArrayList<>();
    int left = bytes;
    for (int i = Math.max(0, first); i < frames.size() && left > 0; i++) {
      taken.add(Arrays.copyOf(frames.get(i), Math.min(frames.get(i).length, 1600)));
      left -= taken.getLast().length;
    }
    return taken;
  }

  /** Returns the first frames of a mount on each transport. */
  static List<List<byte[]>> mounts() throws IOException {
    return List.of(
        stretch(stored("6.12-siw-guest-small"), 0, 4000),
        stretch(stored("7.3-rxe-guest-small"), 0, 4000));
  }

  /** Returns an input's pieces but for the empty ones, which in pcap are damage. */
  static List<byte[]> in(byte[] input) {
    return Pieces.split(input).stream().filter(frame -> frame.length > 0).toList();
  }

  static byte[] pcap(List<byte[]> frames, ByteOrder order) {
    return pcap(frames, order, ETHERNET);
  }

  static byte[] pcap(List<byte[]> frames, ByteOrder order, int linkType) {
    ByteBuffer file = ByteBuffer.allocate(24 + frames.stream().mapToInt(f -> 16 + f.length).sum());
    file.order(order).putInt(0xA1B2C3D4).putShort((short) 2).putShort((short) 4);
    file.putLong(0).putInt(262_144).putInt(linkType);
    long micros = 0;
    for (byte[] frame : frames) {
      micros += MICROS_APART;
      file.putInt((int) (micros / 1_000_000)).putInt((int) (micros % 1_000_000));
      file.putInt(frame.length).putInt(frame.length).put(frame);
    }
    return file.array();
  }

  static byte[] pcapng(List<byte[]> frames, ByteOrder order) {
    ByteBuffer file = ByteBuffer.allocate(72 + frames.stream().mapToInt(f -> 32 + padded(f)).sum());
    file.order(order).putInt(0x0A0D0D0A).putInt(28).putInt(0x1A2B3C4D);
    file.putShort((short) 1).putShort((short) 0).putLong(-1).putInt(28);
    file.putInt(1).putInt(44).putShort((short) ETHERNET).putShort((short) 0).putInt(0);
    // The options if_tsresol and if_tsoffset, at their defaults.
    file.putShort((short) 9).putShort((short) 1).put(new byte[] {6, 0, 0, 0});
    file.putShort((short) 14).putShort((short) 8).putLong(0).putInt(0).putInt(44);
    long micros = 0;
    for (byte[] frame : frames) {
      micros += MICROS_APART;
      int size = 32 + padded(frame);
      file.putInt(6).putInt(size).putInt(0).putInt((int) (micros >> 32)).putInt((int) micros);
      file.putInt(frame.length).putInt(frame.length);
      file.put(Arrays.copyOf(frame, padded(frame))).putInt(size);
    }
    return file.array();
  }

  private static int padded(byte[] frame) {
    return (frame.length + 3) & -4;
  }
}
