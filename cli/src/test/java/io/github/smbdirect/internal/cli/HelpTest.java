package io.github.smbdirect.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
  static Set<String> commands() {
    return Main.commands().getSubcommands().keySet();
  }

  @ParameterizedTest
  @MethodSource("commands")
  void eachOptionIsExplainedAndEachExampleParses(String name) {
    Result help = Result.of(name, "--help");
    assertThat(help.out()).startsWith("Usage: smbdirect " + name).doesNotContain("%n", "${");
    assertThat(help.exit()).isZero();

    CommandLine command = Main.commands().getSubcommands().get(name);

    assertThat(command.getCommandSpec().args())
        .allSatisfy(option -> assertThat(String.join(" ", option.description())).endsWith("."));
    for (String example : command.getCommandSpec().usageMessage().footer()) {
      // A shell would take the pipe before it, and the redirection after it.
      List<String> words = List.of(example.replaceAll(".*\\| | [<>].*", "").strip().split(" "));
      assertThat(words).startsWith("smbdirect", name);
      Main.commands()
          .setCaseInsensitiveEnumValuesAllowed(true)
          .parseArgs(words.stream().skip(1).toArray(String[]::new));
    }
  }
}
