package io.github.smbdirect.internal.fuzz;

import static io.github.smbdirect.internal.fuzz.Target.require;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** ERF records, which hold InfiniBand packets or tunnels. The report must not invent messages. */
final class WrappedTarget implements Target {
  private static final int ERF = 197;
  private static final String RECORD = "0000000000000000 %s 04 0000 0000 0000";
  private static final String IP =
      RECORD.formatted("16") + "45000000 00000000 40%s0000 c0000201 c0000202";

  @Override
  public List<byte[]> seeds() throws IOException {
    List<byte[]> roce = Frames.stretch(Frames.stored("7.3-rxe-guest-small"), 0, 4000);
    return Stream.<UnaryOperator<byte[]>>of(
            WrappedTarget::infiniband,
            frame -> join(IP.formatted("2f") + "0000 8949" + "00".repeat(22), frame),
            frame ->
                join(IP.formatted("11") + "c000 17c1 0000 0000 0100 6558 00000100 01028000", frame))
        .map(wrap -> Pieces.join(roce.stream().map(wrap).toList()))
        .toList();
  }

  private static byte[] infiniband(byte[] frame) {
    byte[] transport = Arrays.copyOfRange(frame, 42, frame.length);
    String route = "0002 %04x %04x %04x".formatted(frame[33], transport.length / 4 + 2, frame[29]);
    return join(RECORD.formatted("95") + "1100000000000000" + route, transport);
  }

  private static byte[] join(String hex, byte[] rest) {
    byte[] first = HexFormat.of().parseHex(hex.replace(" ", ""));
    return ByteBuffer.allocate(first.length + rest.length).put(first).put(rest).array();
  }

  @Override
  public boolean run(byte[] input) throws IOException {
    List<byte[]> frames = Frames.in(input);
    long messages =
        Evidence.judge(List.of(Frames.pcap(frames, LITTLE_ENDIAN, ERF))).orElseThrow().messages();
    require(messages <= input.length / 20, "each message has a transport header of its own");
    return messages > 0;
  }
}
