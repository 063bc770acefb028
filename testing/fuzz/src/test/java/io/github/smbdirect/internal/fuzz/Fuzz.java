package io.github.smbdirect.internal.fuzz;

import io.github.smbdirect.iwarp.DdpTarget;
import io.github.smbdirect.iwarp.MpaTarget;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What Jazzer calls. With several targets, an input's first byte picks one. */
public final class Fuzz {
  private static final SequencedMap<String, Supplier<Target>> TARGETS = targets();

  static final List<String> NAMES = List.copyOf(TARGETS.keySet());

  private static final List<Target> CHOSEN = new ArrayList<>();

  private Fuzz() {}

  static Target target(String name) {
    if (!TARGETS.containsKey(name)) {
      throw new IllegalArgumentException("there is no target " + name + "; there are " + NAMES);
    }
    return TARGETS.get(name).get();
  }

  private static SequencedMap<String, Supplier<Target>> targets() {
    SequencedMap<String, Supplier<Target>> all = new LinkedHashMap<>();
    all.put("engine", EngineTarget::new);
    all.put("mpa", MpaTarget::new);
    all.put("ddp", DdpTarget::new);
    all.put("pcap", () -> new CaptureFileTarget(false));
    all.put("pcapng", () -> new CaptureFileTarget(true));
    all.put("iwarp", () -> new FramesTarget("siw"));
    all.put("roce", () -> new FramesTarget("rxe"));
    all.put("ring", RingTarget::new);
    all.put("archive", () -> new PackedTarget(false));
    all.put("mail", () -> new PackedTarget(true));
    all.put("wrapped", WrappedTarget::new);
    all.put("no-rdma", NoRdmaTarget::new);
    all.put("log", LogTarget::new);
    all.put("trace", TraceTarget::new);
    all.put("recording", RecordingTarget::new);
    all.put("smb2", Smb2Target::new);
    return all;
  }

  /** Takes a target's name or {@code all}, and the directory to put the seeds in, if any. */
  public static void fuzzerInitialize(String[] arguments) throws IOException {
    (arguments[0].equals("all") ? NAMES.stream() : Stream.of(arguments[0]))
        .map(Fuzz::target)
        .forEach(CHOSEN::add);
    for (int index = 0; index < CHOSEN.size() && arguments.length > 1; index++) {
      int number = 0;
      for (byte[] seed : CHOSEN.get(index).seeds()) {
        Files.write(
            Path.of(arguments[1], "seed-" + index + "-" + number++),
            CHOSEN.size() == 1
                ? seed
                : ByteBuffer.allocate(1 + seed.length).put((byte) index).put(seed).array());
      }
    }
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (CHOSEN.size() == 1) {
      CHOSEN.getFirst().run(input);
    } else if (input.length > 0) {
      CHOSEN
          .get(Math.floorMod(input[0], CHOSEN.size()))
          .run(Arrays.copyOfRange(input, 1, input.length));
    }
  }
}
