package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;

import io.github.smbdirect.internal.results.Report;
import java.io.IOException;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** A whole pcap or pcapng file. One that conforms must cease to once its last byte is cut off. */
record CaptureFileTarget(boolean pcapng) implements Target {
  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (List<byte[]> frames : Frames.mounts()) {
      for (ByteOrder order : List.of(ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN)) {
        seeds.add(pcapng ? Frames.pcapng(frames, order) : Frames.pcap(frames, order));
      }
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) throws IOException {
    Optional<Report> report = Evidence.judge(List.of(input));
    if (Evidence.conforms(report)) {
      byte[] cut = Arrays.copyOf(input, input.length - 1);
      require(!Evidence.conforms(Evidence.judge(List.of(cut))), "a cut capture never conforms");
    }
    return Evidence.showsAConnection(report);
  }
}
