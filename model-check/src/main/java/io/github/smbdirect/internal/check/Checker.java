package io.github.smbdirect.internal.check;

import io.github.smbdirect.internal.tla.source.ScratchDirectory;
import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Runs models side by side. Each gets a JVM of its own, because TLC keeps static state. */
public final class Checker {
  private final SpecFiles spec;
  private final Progress progress;
  private final Set<Process> running = ConcurrentHashMap.newKeySet();
  private boolean stopped;

  /** Hears how the work goes, from any thread. */
  public interface Progress {
    /** TLC has found this many distinct states so far. */
    default void explored(Model model, long states) {}

    default void finished(Outcome outcome) {}
  }

  /** The work on one model, in a directory that holds the specification. */
  private interface Job<T> {
    T run(Model model, Path directory) throws IOException, InterruptedException;
  }

  public Checker(SpecFiles spec, Progress progress) {
    this.spec = spec;
    this.progress = progress;
  }

  /** Creates a checker that reports no progress. */
  public Checker(SpecFiles spec) {
    this(spec, new Progress() {});
  }

  /** Returns the outcomes in the order of {@code models}. No TLC process outlives the call. */
  public List<Outcome> check(List<Model> models) throws IOException, InterruptedException {
    return runAll(
        models,
        (model, directory) -> run(model, directory, List.of(tlc2.TLC.class.getName())),
        progress::finished);
  }

  /** Returns the whole graph of a model that holds. */
  StateGraph explore(Model model) throws IOException, InterruptedException {
    return runAll(List.of(model), this::graph, _ -> {}).getFirst();
  }

  private StateGraph graph(Model model, Path directory) throws IOException, InterruptedException {
    Path file = directory.resolve(model.name());
    Outcome outcome = run(model, directory, List.of(GraphWriter.class.getName(), file.toString()));
    if (outcome.result() != Outcome.Result.HOLDS) {
      throw new SpecException(
          "TLC cannot explore all of %s: %s"
              .formatted(
                  model.module(),
                  outcome
                      .counterexample()
                      .map(run -> "it breaks " + run.property())
                      .orElse(outcome.error())));
    }
    StateGraph graph = StateGraph.read(file);
    if (graph.states().size() != outcome.states()) {
      throw new IOException(
          "read %d states, but TLC found %d".formatted(graph.states().size(), outcome.states()));
    }
    return graph;
  }

  private <T> List<T> runAll(List<Model> models, Job<T> job, Consumer<T> finished)
      throws IOException, InterruptedException {
    int lanes = Math.clamp(Runtime.getRuntime().availableProcessors(), 1, 8);
    ScratchDirectory scratch = ScratchDirectory.create();
    try (Closeable _ = () -> cleanUp(scratch);
        ExecutorService pool = Executors.newFixedThreadPool(lanes)) {
      spec.writeTo(scratch.path());
      try (var _ = new ShutdownHook(_ -> abandon(scratch));
          Closeable _ = this::stop;
          Closeable _ = pool::shutdownNow) {
        CompletionService<T> runs = new ExecutorCompletionService<>(pool);
        List<Future<T>> outcomes =
            models.stream()
                .map(model -> runs.submit(() -> job.run(model, scratch.path())))
                .toList();
        for (int i = 0; i < models.size(); i++) {
          Future<T> run = runs.take();
          requireNotStopped();
          finished.accept(run.get());
        }
        return outcomes.stream().map(Future::resultNow).toList();
      } catch (ExecutionException e) {
        if (e.getCause() instanceof SpecException fault) {
          throw fault;
        }
        throw new IOException("cannot run TLC: " + e.getCause(), e);
      }
    }
  }

  private Outcome run(Model model, Path directory, List<String> program)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    TlcOutput output = new TlcOutput(model, states -> progress.explored(model, states));
    Process tlc = start(model, directory, program);
    try (BufferedReader lines = tlc.inputReader(StandardCharsets.UTF_8)) {
      lines.lines().forEach(output::accept);
      return output.outcome(tlc.waitFor(), Duration.ofNanos(System.nanoTime() - start));
    } finally {
      tlc.destroyForcibly();
      running.remove(tlc);
    }
  }

  private synchronized Process start(Model model, Path directory, List<String> program)
      throws IOException {
    if (stopped) {
      throw new IOException("stopped");
    }
    Path work = Files.createTempDirectory(directory, "tlc");
    List<String> command = TlcCommand.of(model, program, work);
    Process tlc =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true).start();
    running.add(tlc);
    return tlc;
  }

  private synchronized void stop() {
    stopped = true;
    running.forEach(tlc -> tlc.destroyForcibly().onExit().join());
  }

  /** A run that was killed on the way out says nothing about its model. */
  private synchronized void requireNotStopped() throws InterruptedIOException {
    if (stopped) {
      throw new InterruptedIOException("interrupted");
    }
  }

  /** After a signal, both the caller and the shutdown hook come here. */
  private synchronized void cleanUp(ScratchDirectory scratch) throws IOException {
    stop();
    if (Files.exists(scratch.path())) {
      scratch.close();
    }
  }

  private void abandon(ScratchDirectory scratch) {
    try {
      cleanUp(scratch);
    } catch (IOException | UncheckedIOException _) {
      // Nobody is left to tell.
    }
  }
}
