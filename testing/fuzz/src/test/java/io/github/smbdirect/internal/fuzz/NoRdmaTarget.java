package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.github.smbdirect.internal.results.ObservationKind;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.results.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The same bytes as frames of SMB over TCP, and as PowerShell's output. */
final class NoRdmaTarget implements Target {
  @Override
  public List<byte[]> seeds() throws IOException {
    return List.of(Pieces.join(Frames.stored("tcp-only")), Evidence.stored("logs/windows.txt"));
  }

  @Override
  public boolean run(byte[] input) throws IOException {
    List<byte[]> frames = Frames.in(input);
    boolean captured = saysSo(Evidence.judge(List.of(Frames.pcap(frames, LITTLE_ENDIAN))));
    boolean pasted = saysSo(Evidence.judge(List.of(input)));
    return captured || pasted;
  }

  private static boolean saysSo(Optional<Report> report) {
    boolean notUsed =
        report.stream()
            .flatMap(some -> some.observations().stream())
            .anyMatch(one -> one.kind() == ObservationKind.RDMA_NOT_USED);
    require(
        !notUsed || report.orElseThrow().verdict() != Verdict.CONFORMS,
        "evidence in which RDMA is not used never conforms");
    return notUsed;
  }
}
