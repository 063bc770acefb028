package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.report.TextReport;
import io.github.smbdirect.internal.results.Report;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Frames in a sound file, so that every mutation reaches the readers of iWARP or RoCE. The report
 * must not invent messages, nor depend on the file's format.
 *
 * @param provider which of the stored captures are the seeds: {@code siw} or {@code rxe}
 */
record FramesTarget(String provider) implements Target {
  private static final List<String> CAPTURES =
      List.of(
          "6.12-rxe-killed",
          "6.12-rxe-lowcredit10-8k",
          "6.12-siw-guest-small",
          "6.12-siw-lowcredit10",
          "7.3-rxe-guest-small",
          "7.3-rxe-user-offload",
          "7.3-siw-killed",
          "7.3-siw-lowcredit3-2k");

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (String name : CAPTURES.stream().filter(name -> name.contains(provider)).toList()) {
      List<byte[]> frames = Frames.stored(name);
      seeds.add(Pieces.join(Frames.stretch(frames, 0, 8000)));
      for (int later : List.of(frames.size() / 3, frames.size() / 2, frames.size() - 12)) {
        List<byte[]> withAGap = Frames.stretch(frames, 0, 4000);
        withAGap.addAll(Frames.stretch(frames, later, 6000));
        seeds.add(Pieces.join(withAGap));
      }
    }
    return seeds;
  }

  @Override
  public boolean run(byte[] input) throws IOException {

    List<byte[]> frames = Frames.in(input);
    Optional<Report> report = Evidence.judge(List.of(Frames.pcap(frames, LITTLE_ENDIAN)));
    long messages =
        report.orElseThrow().connections().stream()
            .mapToLong(c -> c.messagesOf(Side.INITIATOR) + c.messagesOf(Side.LISTENER))
            .sum();
    require(messages <= input.length / 20, "each message has a transport header of its own");
    // One input in four, since it doubles the cost.
    if (input.length % 4 == 0) {
      List<String> asPcap = TextReport.lines(report.orElseThrow());
      List<String> asPcapng =
          TextReport.lines(
              Evidence.judge(List.of(Frames.pcapng(frames, BIG_ENDIAN))).orElseThrow());
      if (!asPcap.equals(asPcapng)) {
        throw new AssertionError("pcap gives\n" + asPcap + "\nbut pcapng\n" + asPcapng);
      }
    }
    return messages > 0;
  }
}
