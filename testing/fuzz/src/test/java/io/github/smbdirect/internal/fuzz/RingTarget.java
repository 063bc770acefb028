package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;

import io.github.smbdirect.internal.evidence.capture.file.CaptureFile;
import io.github.smbdirect.internal.evidence.capture.file.CommentedCopy;
import io.github.smbdirect.internal.evidence.capture.file.DamagedCapture;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Several capture files, which are joined if they are pieces, and copied with comments. */
record RingTarget() implements Target {
  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (List<byte[]> frames : Frames.mounts()) {
      int half = frames.size() / 2;
      seeds.add(
          Pieces.join(
              List.of(
                  Frames.pcap(frames.subList(0, half), ByteOrder.LITTLE_ENDIAN),
                  Frames.pcapng(frames.subList(half, frames.size()), ByteOrder.BIG_ENDIAN))));
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) throws IOException {
    List<byte[]> files = Pieces.split(input);
    var copied = new ByteArrayOutputStream();
    var copy = new CommentedCopy(copied, frame -> List.of("frame " + frame));
    List<Object> frames = new ArrayList<>();
    try {
      for (byte[] file : files) {
        copy.add(new ByteArrayInputStream(file));
        frames.addAll(frames(file));
      }
    } catch (DamagedCapture _) {
      frames.clear();
    }
    try {
      require(
          frames.isEmpty() || frames(copied.toByteArray()).equals(frames),
          "a copy has the same frames");
    } catch (DamagedCapture e) {
      throw new AssertionError("the copy is damaged", e);
    }
    return Evidence.showsAConnection(Evidence.judge(files));
  }

  private static List<Object> frames(byte[] file) throws DamagedCapture {
    List<Object> frames = new ArrayList<>();
    CaptureFile.open(new ByteArrayInputStream(file), 0)
        .read((_, link, bytes, length) ->
            frames.add(List.of(link, length, ByteBuffer.wrap(bytes.copy(0, bytes.limit())))));
    return frames;
  }
}
