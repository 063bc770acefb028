package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The command in a process of its own, whose temporary files go to {@code scratch}. */
public record Launched(Process process, Path scratch, Path log) implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(4);

  public static Launched in(Path directory, String heap, Object... arguments) throws IOException {
    return start(directory, heap, UnaryOperator.identity(), arguments);
  }

  /** Gives the command a pseudo-terminal for its three standard streams. */
  static Launched onTerminal(Path directory, Object... arguments) throws IOException {
    return start(
        directory,
        "256m",
        command ->
            List.of(
                "env",
                "SHELL=/bin/sh",
                "script",
                "--quiet",
                "--return",
                "--command",
                command.stream()
                    .map(word -> "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" ", "exec ", "")),
                "/dev/null"),
        arguments);
  }

  private static Launched start(
      Path directory, String heap, UnaryOperator<List<String>> wrapper, Object... arguments)
      throws IOException {
    Path scratch = Files.createTempDirectory(directory, "scratch");
    Path log = Files.createTempFile(directory, "log", "");
    // A build in the background of a shell would pass on that SIGINT is to be ignored.
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "--default-signal=INT",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + scratch,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return new Launched(
        new ProcessBuilder(wrapper.apply(command))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start(),
        scratch,
        log);
  }

  public String output() throws IOException {
    return Files.readString(log);
  }

  void await(Callable<Boolean> condition) throws Exception {
    long start = System.nanoTime();
    while (!condition.call()) {
      assertThat(process.isAlive()).as(output()).isTrue();
      assertThat(Duration.ofNanos(System.nanoTime() - start)).as(output()).isLessThan(PATIENCE);
      Thread.sleep(50);
    }
  }

  /** Waits until the command says that it listens on loopback, and returns where. */
  InetSocketAddress listeningAt() throws Exception {
    await(() -> output().contains("\n"));
    assertThat(output()).startsWith("listening at 127.0.0.1:");
    return new InetSocketAddress("127.0.0.1", Integer.parseInt(output().split("[:,\n]", -1)[1]));
  }

  /** Sends {@code INT} or {@code TERM}, and waits for the exit that a shell expects of it. */
  void stop(String signal) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
    assertThat(exit()).as(output()).isEqualTo(signal.equals("INT") ? 130 : 143);
    assertThat(output()).doesNotContain("internal error", "UNEXPECTED", "Exception");
  }

  public int exit() throws InterruptedException {
    assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }
}
