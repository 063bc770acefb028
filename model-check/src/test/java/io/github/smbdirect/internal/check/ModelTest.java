package io.github.smbdirect.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.smbdirect.internal.tla.source.PolicyFile;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import io.github.smbdirect.internal.tla.source.TlcConfiguration;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelTest {
  private static final SpecFiles SPEC = SpecFiles.bundled();
  private static final String TRAINS = "models/reference/trains.cfg";
  private static final String BINDING = "PolicyAllowed <- ReferenceAllowed";

  @Test
  void aModelThatMustFailHasExactlyOneProperty() {
    SpecFiles spec =
        SPEC.edited(
            "models/endpoint/without-last-credit.cfg", "NeverBothMute", "NeverBothMute TypeOK");
    assertThatThrownBy(() -> Model.all(spec)).hasMessageContaining("exactly one");
  }

  @Test
  void eachModelWithEndsDeclaresItsPolicy() {
    assertThat(Model.all(SPEC))
        .filteredOn(
            model -> !SPEC.text(model.file()).contains("\\* policy: " + model.policy() + "\n"))
        .extracting(Model::name)
        .containsExactly("linux-statuses");
  }

  @Test
  void theModelsThatJudgeAPolicyAreThoseOfTheFolderReference() {
    assertThat(Model.all(SPEC))
        .isNotEmpty()
        .allMatch(model -> model.judgesPolicy() == model.file().startsWith("models/reference/"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BINDING,
        "PolicyAllowed<-ReferenceAllowed",
        "PolicyAllowed <- [Models] ReferenceAllowed",
        "PolicyAllowed   <- \\* why\n\tReferenceAllowed",
        "PolicyAllowed (* why *) <- ReferenceAllowed",
        BINDING + " \\* PolicyAllowed <- LiberalAllowed"
      })
  void aModelThatDeclaresNoPolicyStillJudgesTheUsers(String binding) throws IOException {
    SpecFiles spec =
        SPEC.edited(TRAINS, "\\* policy: Reference\n", "").edited(TRAINS, BINDING, binding);
    assertThat(Model.named(spec, "trains").judgesPolicy()).isTrue();
    String checked =
        PolicyFile.install(spec, Path.of("../spec/examples/MyPolicy.tla")).text(TRAINS);
    assertThat(checked).doesNotContain("Reference");
    assertThat(TlcConfiguration.of(checked).policy()).isEqualTo("Chosen");
  }

  @Test
  void aPolicyThatTheConstantsContradictIsRefused() {
    for (SpecFiles spec :
        List.of(
            SPEC.edited(TRAINS, "policy: Reference", "policy: reference"),
            SPEC.edited(TRAINS, "policy: Reference", "policy: Liberal"),
            SPEC.edited(TRAINS, BINDING, "PolicyAllowed <- LiberalAllowed \\* " + BINDING))) {
      assertThatThrownBy(() -> Model.all(spec)).hasMessageContainingAll(TRAINS, "policy: ");
    }
  }

  @Test
  void aModelIsFoundInAnyFolder(@TempDir Path directory) throws IOException {
    SPEC.with("models/a/b/c/mine.cfg", SPEC.text(TRAINS)).writeTo(directory);
    assertThat(Model.named(SpecFiles.read(directory), "mine").judgesPolicy()).isTrue();
  }

  @Test
  void noModelHidesAnotherOfItsName() {
    SpecFiles spec = SPEC.with("models/trains.cfg", SPEC.text(TRAINS));
    assertThatThrownBy(() -> Model.all(spec)).hasMessageContainingAll(TRAINS, "models/trains.cfg");
  }

  @Test
  void aFlatCopyWithEverythingInItsHeadersReadsTheSame(@TempDir Path directory) throws IOException {
    Files.writeString(directory.resolve("Endpoint.tla"), "");
    Path models = Files.createDirectory(directory.resolve("models"));
    for (Model model : Model.all(SPEC)) {
      String told =
          model
              .bug()
              .filter(_ -> SPEC.text(model.file()).contains("shows: "))
              .map(bug ->
                  "\\* story: %s\n\\* affects: %s\n\\* fix: %s\n"
                      .formatted(bug.story(), bug.affects(), bug.fix())
                      .replaceAll(".*: \n", ""))
              .orElse("");
      Files.writeString(
          models.resolve(model.name() + ".cfg"),
          told + SPEC.text(model.file()).replaceAll(".* (policy|shows): .*\n", ""));
    }
    // Without bugs/ it lacks the bugs' names, and nothing else.
    SpecFiles flat = SpecFiles.read(directory);
    assertThat(Model.named(flat, "B3").bug().orElseThrow().name()).isEmpty();
    for (String file : SPEC.files().keySet()) {
      flat = file.startsWith("bugs/") ? flat.with(file, SPEC.text(file)) : flat;
    }
    assertThat(Model.all(flat))
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("file")
        .containsExactlyElementsOf(Model.all(SPEC));
  }

  @Test
  void anEntryAndItsTwinTakeTheirWordsFromTheBugsFile() {
    SpecFiles spec = SPEC.edited("bugs/B1.txt", "server: 26ad87a2cfb8", "server: 0123456789ab");
    assertThat(List.of("B1", "B1-fixed", "B2"))
        .allSatisfy(name ->
            assertThat(Model.named(spec, name).bug().orElseThrow().fix())
                .contains("0123456789ab (server)"));
  }

  @Test
  void aSlipAboutABugNamesTheFile() {
    String entry = "models/linux-bugs/B1.cfg";
    assertThatThrownBy(() -> Model.all(SPEC.edited(entry, "bug: B1", "bug: B99")))
        .hasMessageContaining("bugs/B99.txt");
    assertThatThrownBy(() -> Model.all(SPEC.edited(entry, "shows: bug", "shows: all")))
        .hasMessageContaining(entry);
    assertThatThrownBy(() -> Model.all(SPEC.edited("bugs/B4.txt", "{client}", "{server}")))
        .hasMessageContainingAll("bugs/B4.txt", "{server}");
  }
}
