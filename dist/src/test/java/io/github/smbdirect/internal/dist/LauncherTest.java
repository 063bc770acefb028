package io.github.smbdirect.internal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** The checkout's launcher, in an empty copy of the checkout with stubs for Maven and Java. */
class LauncherTest {
  private static final Path ROOT = Path.of("..");

  /** A file in each place that the poms build the command from. */
  private static final Set<Path> INPUTS = new TreeSet<>(Set.of(Path.of("pom.xml")));

  @TempDir Path checkout;
  @TempDir Path stubs;

  @BeforeAll
  static void findInputs() throws Exception {
    Map<String, String> modules = new HashMap<>();
    for (String module : inPom(".", "/project/modules/module")) {
      modules.put(inPom(module, "/project/artifactId").getFirst(), module);
    }
    addInputs("cli", modules);
    assertThat(INPUTS).contains(Path.of("impl/core/pom.xml"), Path.of("spec/edited"));
  }

  private static void addInputs(String module, Map<String, String> modules) throws Exception {
    if (!INPUTS.add(Path.of(module, "pom.xml"))) {
      return;
    }
    INPUTS.add(Path.of(module, "src/main/java/edited"));
    for (String directory : inPom(module, "/project/build/resources/resource/directory")) {
      INPUTS.add(Path.of(module, directory, "edited").normalize());
    }
    for (String artifact : inPom(module, "/project/dependencies/*[not(scope='test')]/artifactId")) {
      if (modules.containsKey(artifact)) {
        addInputs(modules.get(artifact), modules);
      }
    }
  }

  private static List<String> inPom(String module, String path) throws Exception {
    var pom =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(ROOT.resolve(module, "pom.xml").toFile());
    List<String> texts = new ArrayList<>();
    XPathFactory.newInstance()
        .newXPath()
        .evaluateExpression(path, pom, XPathNodes.class)
        .forEach(node -> texts.add(node.getTextContent()));
    return texts;
  }

  @BeforeEach
  void buildOnce() throws Exception {
    for (Path input : INPUTS) {
      write(checkout.resolve(input), "");
    }
    Files.createDirectories(checkout.resolve("dist/config"));
    for (String file : List.of("smbdirect", "dist/config/find-jdk.sh", "dist/config/launch.sh")) {
      Files.copy(ROOT.resolve(file), checkout.resolve(file), StandardCopyOption.COPY_ATTRIBUTES);
    }
    write(stubs.resolve("release"), "JAVA_VERSION=\"25\"\n");
    stub("javac", "");
    stub("java", "echo ran");
    stub("mvn", "echo built; : >cli/target/smbdirect.jar");
    assertThat(launch()).containsExactly("smbdirect: building...", "built", "ran");
    // An edit then counts as later, however coarse the file system's clock is.
    try (Stream<Path> files = Files.walk(checkout)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
      }
    }
  }

  @ParameterizedTest
  @FieldSource("INPUTS")
  void anEditCausesOneRebuild(Path input) throws Exception {
    write(checkout.resolve(input), "an edit");
    assertThat(launch()).containsExactly("smbdirect: building...", "built", "ran");
    assertThat(launch()).containsExactly("ran");
  }

  @Test
  void anEditOfTheManualCausesNone() throws Exception {
    write(checkout.resolve("docs/edited"), "an edit");
    assertThat(launch()).containsExactly("ran");
  }

  @ParameterizedTest
  @CsvSource({"half --json, true", "half half, false", "-, false", "half -, false"})
  void onlySmallFilesGoWithoutTheOptimisingCompiler(String files, boolean small) throws Exception {
    Files.write(checkout.resolve("half"), new byte[2_000_000]);
    stub("java", "echo \"$@\"");
    String command = launch(("validate " + files).split(" ")).getFirst();
    assertThat(command.contains("-XX:TieredStopAtLevel=1")).as(command).isEqualTo(small);
  }

  private List<String> launch(String... arguments) throws IOException, InterruptedException {
    var builder = new ProcessBuilder(checkout.resolve("smbdirect").toAbsolutePath().toString());
    builder.directory(checkout.toFile()).command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().put("SMBDIRECT_START_CACHE", "no");
    builder.environment().put("JAVA_HOME", stubs.toString());
    builder.environment().put("PATH", stubs.resolve("bin") + ":" + System.getenv("PATH"));
    Process launcher = builder.redirectErrorStream(true).start();
    List<String> lines = launcher.inputReader().readAllLines();
    assertThat(launcher.waitFor()).as("%s", lines).isZero();
    return lines;
  }

  private void stub(String program, String script) throws IOException {
    Path file = stubs.resolve("bin", program);
    write(file, "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
