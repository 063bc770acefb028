package io.github.smbdirect.internal.bench;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** A long capture made of one real one, repeated as if by one client after another. */
final class RepeatedCapture {
  private static final int FILE_HEADER = 24;
  private static final int RECORD_HEADER = 16;

  /** 10.9.0.1, which also stands in RoCE's connection messages. */
  private static final int CLIENT = 0x0A09_0001;

  private static final int FIRST_REPLICA = 0x0A10_0001;
  private static final int SECONDS_APART = 1000;

  private final byte[] file;
  private final List<Integer> records = new ArrayList<>();
  private final List<Integer> addresses = new ArrayList<>();

  /** Takes a gzipped, little-endian pcap file. */
  RepeatedCapture(Path original) throws IOException {
    try (InputStream in = new GZIPInputStream(Files.newInputStream(original))) {
      file = in.readAllBytes();
    }
    ByteBuffer headers = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer frames = ByteBuffer.wrap(file);
    int end;
    for (int at = FILE_HEADER; at < file.length; at = end) {
      records.add(at);
      end = at + RECORD_HEADER + headers.getInt(at + 8);
      IntStream.rangeClosed(at + RECORD_HEADER, end - Integer.BYTES)
          .filter(i -> frames.getInt(i) == CLIENT)
          .forEach(addresses::add);
    }
  }

  /** Returns how many copies hold at least so many frames. */
  int copiesFor(long frames) {
    return (int) Math.ceilDiv(frames, records.size());
  }

  long frames(int copies) {
    return (long) copies * records.size();
  }

  /** Writes only the first frames, but each for all clients before the next. */
  void writeTogether(int copies, int frames, OutputStream out) throws IOException {
    out.write(file, 0, FILE_HEADER);
    ByteBuffer copy = ByteBuffer.wrap(file.clone());
    for (int frame = 0; frame < frames; frame++) {
      int start = records.get(frame);
      int end = records.get(frame + 1);
      List<Integer> within = addresses.stream().filter(at -> at >= start && at < end).toList();
      for (int i = 0; i < copies; i++) {
        int client = FIRST_REPLICA + i;
        within.forEach(at -> copy.putInt(at, client));
        out.write(copy.array(), start, end - start);
      }
    }
  }

  void write(int copies, OutputStream out) throws IOException {
    byte[] copy = file.clone();
    ByteBuffer headers = ByteBuffer.wrap(copy).order(ByteOrder.LITTLE_ENDIAN);
    ByteBuffer frames = ByteBuffer.wrap(copy);
    out.write(copy, 0, FILE_HEADER);
    for (int i = 0; i < copies; i++) {
      int client = FIRST_REPLICA + i;
      addresses.forEach(at -> frames.putInt(at, client));
      records.forEach(at -> headers.putInt(at, headers.getInt(at) + SECONDS_APART));
      out.write(copy, FILE_HEADER, copy.length - FILE_HEADER);
    }
  }
}
