package io.github.smbdirect.internal.compare;

import io.github.smbdirect.Settings;
import io.github.smbdirect.internal.evidence.capture.Capture;
import io.github.smbdirect.internal.evidence.capture.CaptureReader;
import io.github.smbdirect.internal.evidence.capture.Pieces;
import io.github.smbdirect.internal.evidence.capture.smbd.SmbDirectFilter;
import io.github.smbdirect.internal.evidence.capture.smbd.Workload;
import io.github.smbdirect.internal.input.Source;
import io.github.smbdirect.internal.input.Unpacked;
import io.github.smbdirect.internal.input.UnreadableException;
import io.github.smbdirect.internal.protocol.Side;
import io.github.smbdirect.internal.results.ConnectionReport;
import io.github.smbdirect.internal.results.Fact;
import io.github.smbdirect.internal.results.Quantity;
import io.github.smbdirect.internal.results.Report;
import io.github.smbdirect.internal.simulation.Outcome;
import io.github.smbdirect.internal.simulation.Scenario;
import io.github.smbdirect.internal.simulation.Simulation;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.timeline.Timelines;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.ScratchDirectory;
import io.github.smbdirect.internal.validation.Validator;
import io.github.smbdirect.sim.SimFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives our engine the work of a captured connection, and compares the two. */
public final class Replay {
  /** The simulation holds each message in memory, and writes a line for each step. */
  private static final long MAX_BYTES = 256L << 20;

  private static final int MAX_MESSAGE_BYTES = 16 << 20;

  private final String file;
  private final Map<Fact, Fact.Value> facts;
  private final List<String> remarks = new ArrayList<>();

  private Replay(String file, Map<Fact, Fact.Value> facts) {
    this.file = file;
    this.facts = facts;
  }

  /** Judges the capture, replays the connection that is compared, and closes the source. */
  public static Comparison compare(Specification spec, Source source, Timelines timelines)
      throws IOException {
    SmbDirectFilter connections = new SmbDirectFilter(spec, source.name(), true, timelines);
    try (Unpacked evidence = Unpacked.of(List.of(source))) {
      List<Capture> captures = Pieces.join(evidence);
      if (!evidence.failures().isEmpty()) {
        throw evidence.failures().getFirst();
      }
      if (captures.size() != 1) {
        throw new UnreadableException(
            source.name(),
            captures.isEmpty()
                ? "only a capture can be replayed, and this is not one"
                : "holds " + captures.size() + " captures, and only one can be replayed");
      }
      CaptureReader.read(captures.getFirst(), connections);
    }
    List<SmbDirectFilter.Result> results = connections.results();
    Report captured =
        new Report(
            List.of(source.name()),
            results.stream().map(SmbDirectFilter.Result::report).toList(),
            connections.observations(),
            Set.of());
    ConnectionReport compared =
        Comparison.compared(captured)
            .orElseThrow(() ->
                new UnreadableException(
                    source.name(), "it has no SMB Direct connection to replay"));
    Replay replay = new Replay(source.name(), compared.facts());
    Report ours =
        replay.run(
            new Validator(spec, Set.of(), timelines),
            results.get(captured.connections().indexOf(compared)).workload());
    return Comparison.of(source.name(), captured, "our engine, replaying it", ours, replay.remarks);
  }

  private Report run(Validator validator, Workload workload) throws IOException {
    Settings initiator = settings(Side.INITIATOR);
    Settings listener = settings(Side.LISTENER);
    List<Workload.Message> messages = playable(workload, initiator, listener);
    Scenario scenario =
        new Scenario(
            1,
            new SimFabric().device(),
            end(Side.INITIATOR, initiator, messages),
            end(Side.LISTENER, listener, messages),
            List.of(),
            false);
    try (ScratchDirectory scratch = ScratchDirectory.create()) {
      Path one = scratch.path().resolve("initiator.jsonl");
      Path other = scratch.path().resolve("listener.jsonl");
      Outcome outcome =
          Simulation.run(scenario, Files.newOutputStream(one), Files.newOutputStream(other));
      remarks.add(
          "Our engine %s the %s, in the capture's order of requests and replies. It ran on the simulated fabric, with a prompt reader: its times are virtual, and RDMA Reads and Writes, which cost no credit, are left out."
              .formatted(
                  outcome.complete() ? "delivered" : "DID NOT deliver",
                  Text.count(messages.size(), "upper-layer message")));
      return validator.validate(one, other);
    }
  }

  private List<Workload.Message> playable(
      Workload workload, Settings initiator, Settings listener) {
    List<Workload.Message> messages = new ArrayList<>();
    long bytes = 0;
    for (Workload.Message message : workload.messages()) {
      bytes += message.length();
      if (bytes > MAX_BYTES
          || message.length()
              > (message.side() == Side.INITIATOR ? listener : initiator).maxFragmentedSize()) {
        break;
      }
      messages.add(message);
    }
    if (workload.truncated() || messages.size() < workload.messages().size()) {
      remarks.add(
          "Only the start of the capture is replayed: up to %s or %d MiB, or to the first message that is too large to send."
              .formatted(Text.count(Workload.MAX_MESSAGES, "message"), MAX_BYTES >> 20));
    }
    return messages;
  }

  private static Scenario.End end(Side side, Settings settings, List<Workload.Message> messages) {
    List<Scenario.Action> program = new ArrayList<>();
    for (Workload.Message message : messages) {
      if (message.side() == side) {
        program.add(new Scenario.Await(message.after()));
        program.add(new Scenario.Send((int) message.length(), false));
      }
    }
    return new Scenario.End(settings, program, List.of());
  }

  /**
   * An end's own credit limit is not on the wire. The most that its peer ever held stands for it.
   */
  private Settings settings(Side side) throws UnreadableException {
    try {
      return Settings.builder()
          .sendCreditTarget(fact(Quantity.CREDITS_REQUESTED.of(side), 65535))
          .receiveCreditMax(fact(Quantity.HIGHEST_BALANCE.of(side.peer()), 65535))
          .maxSendSize(fact(Quantity.PREFERRED_SEND_SIZE.of(side), MAX_MESSAGE_BYTES))
          .maxReceiveSize(fact(Quantity.MAX_RECEIVE_SIZE.of(side), MAX_MESSAGE_BYTES))
          .maxFragmentedSize(fact(Quantity.MAX_FRAGMENTED_SIZE.of(side), MAX_MESSAGE_BYTES))
          .maxReadWriteSize(
              Math.max(1, fact(Quantity.MAX_READ_WRITE_SIZE.of(Side.LISTENER), Integer.MAX_VALUE)))
          .build();
    } catch (IllegalArgumentException e) {
      throw new UnreadableException(
          file, "our engine cannot take the " + side + "'s values: " + e.getMessage());
    }
  }

  private int fact(Fact fact, int max) throws UnreadableException {
    if (!(facts.get(fact) instanceof Fact.Measured(double value))) {
      throw new UnreadableException(
          file,
          "a replay needs both directions from a successful negotiation on, and the capture does not show the "
              + fact);
    }
    return (int) Math.min(value, max);
  }
}
