package io.github.smbdirect.internal.cli.model;

import io.github.smbdirect.internal.check.CheckReport;
import io.github.smbdirect.internal.check.Checker;
import io.github.smbdirect.internal.check.CreditLimits;
import io.github.smbdirect.internal.check.Model;
import io.github.smbdirect.internal.check.Outcome;
import io.github.smbdirect.internal.cli.shared.Exit;
import io.github.smbdirect.internal.cli.shared.HtmlOption;
import io.github.smbdirect.internal.cli.shared.ReportingCommand;
import io.github.smbdirect.internal.cli.shared.SpecOption;
import io.github.smbdirect.internal.cli.shared.Subcommand;
import io.github.smbdirect.internal.cli.shared.Terminal;
import io.github.smbdirect.internal.modeltext.CheckText;
import io.github.smbdirect.internal.pages.CheckPage;
import io.github.smbdirect.internal.pages.Rulebook;
import io.github.smbdirect.internal.text.Table;
import io.github.smbdirect.internal.text.Text;
import io.github.smbdirect.internal.tla.RuleEngine;
import io.github.smbdirect.internal.tla.Specification;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = {
      "Search small models of the protocol for faults, with the TLA+ model checker TLC.",
      "%nA model is the specification with bounds, and TLC tries every order of events"
          + " within them. Most models must hold. Others have a known bug put in or a rule taken"
          + " out, and must fail. Name one of those to see a run that goes wrong.%n"
    },
    exitCodeList = {
      "0:Each model held or failed as expected.",
      "1:A model did not.",
      "2:The command line is wrong, or a file cannot be read or written."
    },
    footerHeading = Subcommand.EXAMPLES,
    footer = {
      "  smbdirect check --list",
      "  smbdirect check B3 --html B3.html",
      "  smbdirect check --policy MyPolicy.tla"
    })
public final class CheckCommand extends ReportingCommand {
  @Parameters(
      paramLabel = "NAME",
      description =
          "The models to check, as --list names them. Without a name the default ones are"
              + " checked, and with --policy also streams of messages at credit limits of 8, 32 and"
              + " 255.")
  private List<String> names = new ArrayList<>();

  @Option(
      names = "--deep",
      description =
          "Check all models, also the known bugs and those with larger bounds. This takes much"
              + " longer.")
  private boolean deep;

  @Option(
      names = "--catalogue",
      description = "Check the models of the known bugs, each with the model of its fix.")
  private boolean bugs;

  @Option(names = "--list", description = "List the models, and check none.")
  private boolean list;

  @Option(
      names = "--limits",
      paramLabel = "N[,M]",
      description =
          "Give both ends the credit limit N, or the initiator N and the listener M. This"
              + " applies to the named models, or else to those that stream messages.")
  private @Nullable String limits;

  @Mixin private SpecOption spec = new SpecOption();

  @Mixin private HtmlOption html = new HtmlOption();
  @Mixin private PolicyOption policy = new PolicyOption();

  @Override
  public Integer call() throws IOException {
    return stoppable(this::check);
  }

  private int check() throws IOException, InterruptedException {
    if (list && html.given()) {
      throw new IllegalArgumentException(
          "--list runs no model, so there is nothing for --html to show");
    }
    if (!names.isEmpty()) {
      refuse("when models are named", "--deep", "--catalogue");
    } else if (bugs || list) {
      refuse(bugs ? "with --catalogue" : "with --list, which has the larger models too", "--deep");
    }
    if (limits != null) {
      refuse("with --limits", "--deep", "--catalogue", "--list");
    }
    html.check();
    List<Model> models =
        choose(
            Model.all(spec.files()).stream()
                .filter(model -> !policy.given() || model.judgesPolicy())
                .toList());
    if (models.isEmpty() && !list) {
      throw new IllegalArgumentException("these options leave no model to check");
    }
    SpecFiles files = policy.apply(spec.files());
    if (list) {
      report(() -> CheckJson.of(models), () -> table(models).lines());
      return Exit.EXPECTED;
    }
    long start = System.nanoTime();
    // Loading first also reports a slip in an edited copy once, and not for every model.
    Set<String> steps =
        (spec.given() || policy.given()
                ? Specification.load(files, "Policy")
                : Specification.bundled())
            .steps()
            .keySet();
    List<Outcome> outcomes = run(files, models);
    CheckReport report =
        new CheckReport(
            outcomes,
            names.isEmpty() && !bugs && !policy.given() && limits == null
                ? List.copyOf(steps)
                : List.of(),
            Duration.ofNanos(System.nanoTime() - start));
    report(() -> CheckJson.of(report), () -> CheckText.lines(report, !names.isEmpty()));
    html.write(
        terminal(),
        () -> CheckPage.of(report, new Rulebook(spec.load(RuleEngine.COMPILED), files)));
    return report.asExpected() ? Exit.EXPECTED : Exit.UNEXPECTED;
  }

  private List<Outcome> run(SpecFiles files, List<Model> models)
      throws IOException, InterruptedException {
    CreditLimits.Applied chosen =
        limits == null
            ? new CreditLimits.Applied(files, models)
            : CreditLimits.parse(limits).applyTo(files, models);
    return new Checker(chosen.spec(), new Meter(terminal(), models.size())).check(chosen.models());
  }

  private List<Model> choose(List<Model> all) {
    if (all.isEmpty()) {
      throw new IllegalArgumentException("the specification has no models to check");
    }
    if (names.isEmpty()) {
      return all.stream().filter(this::isInChosenSet).toList();
    }
    return names.stream()
        .distinct()
        .map(name ->
            all.stream()
                .filter(model -> model.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                    new IllegalArgumentException(
                        "there is no model "
                            + Text.quote(name)
                            + "; see 'smbdirect check --list'")))
        .toList();
  }

  private boolean isInChosenSet(Model model) {
    if (bugs || limits != null) {
      return bugs ? model.inCatalogue() : model.forLimits();
    }
    return list
        || deep
        || (model.forLimits() ? policy.given() : !model.deep() && !model.inCatalogue());
  }

  private static Table table(List<Model> models) {
    return Table.of(
        List.of("model", "expect", "subject"),
        models.stream().map(m -> List.of(m.name(), m.expect().toString(), m.summary())).toList());
  }

  /** Shows progress on standard error. */
  private static final class Meter implements Checker.Progress {
    private static final Duration PAUSE = Duration.ofSeconds(4);

    private final Terminal terminal;
    private final int total;
    private int finished;
    private long lastLine = System.nanoTime();

    Meter(Terminal terminal, int total) {
      this.terminal = terminal;
      this.total = total;
      terminal.tell("checking " + Text.count(total, "model") + " with TLC");
    }

    @Override
    public synchronized void explored(Model model, long states) {
      if (System.nanoTime() - lastLine > PAUSE.toNanos()) {
        show("  " + model.name() + ": " + Text.count(states, "state") + " so far");
      }
    }

    @Override
    public synchronized void finished(Outcome outcome) {
      show(
          "["
              + ++finished
              + "/"
              + total
              + "] "
              + outcome.model().name()
              + (outcome.asExpected() ? "" : ": UNEXPECTED"));
    }

    private void show(String line) {
      lastLine = System.nanoTime();
      terminal.tell(line);
    }
  }
}
