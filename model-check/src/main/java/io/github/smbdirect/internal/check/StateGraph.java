package io.github.smbdirect.internal.check;

import io.github.smbdirect.internal.tla.source.SpecException;
import io.github.smbdirect.internal.tla.source.SpecFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** All states and transitions of one model, as TLC found them. */
public record StateGraph(List<State> initial, List<State> states) {
  /** One state. Two are equal only if they are the same object. */
  public static final class State {
    private final TlcValue variables;
    private final List<State> next = new ArrayList<>();

    private State(TlcValue variables) {
      this.variables = variables;
    }

    /** Returns a record with a field for each variable. */
    public TlcValue variables() {
      return variables;
    }

    public List<State> next() {
      return Collections.unmodifiableList(next);
    }

    /** Shows a variable, or a field within it. */
    public String text(String... path) {
      return variables.text(path);
    }
  }

  /**
   * Has TLC explore a module.
   *
   * @param configuration the text of a {@code .cfg} file
   * @throws SpecException unless TLC reaches every state and finds no fault
   */
  public static StateGraph explore(SpecFiles spec, String module, String configuration)
      throws IOException, InterruptedException {
    Model model = Model.ofGraph(module);
    SpecFiles configured = spec.with(model.file(), configuration);
    return new Checker(configured).explore(model);
  }

  public int transitions() {
    return states.stream().mapToInt(state -> state.next.size()).sum();
  }

  /** Reads what {@link GraphWriter} wrote. */
  static StateGraph read(Path file) throws IOException {
    List<TlcValue> values = new ArrayList<>();
    List<State> states = new ArrayList<>();
    List<State> initial = new ArrayList<>();
    try (BufferedReader lines = Files.newBufferedReader(file)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        String[] words = line.split(" ", -1);
        switch (GraphWriter.Tag.valueOf(words[0])) {
          case ATOM -> values.add(TlcValue.parse(line.substring(words[0].length())));
          case SET -> values.add(new TlcValue.Items(true, named(words, values)));
          case SEQUENCE -> values.add(new TlcValue.Items(false, named(words, values)));
          case RECORD -> values.add(struct(named(words, values)));
          case STATE -> states.add(new State(struct(named(words, values))));
          case INITIAL -> initial.addAll(named(words, states));
          case TRANSITION -> {
            List<State> ends = named(words, states);
            ends.getFirst().next.add(ends.getLast());
          }
        }
      }
    }
    return new StateGraph(List.copyOf(initial), List.copyOf(states));
  }

  /** Looks up the numbers that follow a line's first word. */
  private static <T> List<T> named(String[] words, List<T> numbered) {
    return Stream.of(words).skip(1).map(word -> numbered.get(Integer.parseInt(word))).toList();
  }

  private static TlcValue struct(List<TlcValue> namesAndValues) {
    Map<String, TlcValue> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.size(); i += 2) {
      fields.put(namesAndValues.get(i).show(), namesAndValues.get(i + 1));
    }
    return new TlcValue.Struct(fields);
  }
}
