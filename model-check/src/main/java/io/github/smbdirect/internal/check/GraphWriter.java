package io.github.smbdirect.internal.check;

import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tlc2.TLC;
import tlc2.output.EC;
import tlc2.tool.Action;
import tlc2.tool.TLCState;
import tlc2.util.BitVector;
import tlc2.util.IStateWriter;
import tlc2.value.impl.RecordValue;
import tlc2.value.impl.SetEnumValue;
import tlc2.value.impl.StringValue;
import tlc2.value.impl.TupleValue;
import tlc2.value.impl.Value;
import util.SimpleFilenameToStream;
import util.UniqueString;

/**
 * Runs TLC, and writes its states and transitions for {@link StateGraph}. TLC's own {@code -dump}
 * lays out every state in full, which takes longer than the search. Here each distinct value is
 * written once, and is known by its number from then on.
 */
@SuppressWarnings("EnumOrdinal") // Only the same build reads the file.
final class GraphWriter implements IStateWriter {
  /** What an entry of the file is. Values and states are each numbered in their order there. */
  enum Tag {
    ATOM,
    SET,
    SEQUENCE,
    RECORD,
    STATE,
    INITIAL,
    TRANSITION
  }

  private final DataOutputStream out;
  private final Map<String, Integer> values = new HashMap<>();
  private final Map<Long, Integer> states = new HashMap<>();

  private GraphWriter(DataOutputStream out) {
    this.out = out;
  }

  /** Takes the file to write, and then TLC's arguments, which must ask for one worker. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    TLC tlc = new TLC();
    if (!tlc.handleParameters(Arrays.copyOfRange(arguments, 1, arguments.length))) {
      System.exit(1);
    }
    tlc.setResolver(new SimpleFilenameToStream());
    int result;
    try (var out =
        new DataOutputStream(
            new BufferedOutputStream(Files.newOutputStream(Path.of(arguments[0]))))) {
      // This version of TLC has no setter.
      Field writer = TLC.class.getDeclaredField("stateWriter");
      writer.setAccessible(true);
      writer.set(tlc, new GraphWriter(out));
      result = tlc.process();
    }
    System.exit(EC.ExitStatus.errorConstantToExitStatus(result));
  }

  @Override
  public boolean isNoop() {
    return false;
  }

  @Override
  public void writeState(TLCState initial) {
    write(Tag.INITIAL, number(initial));
  }

  @Override
  public void writeState(TLCState from, TLCState to, boolean isNew) {
    write(Tag.TRANSITION, number(from), number(to));
  }

  @Override
  public void writeState(TLCState from, TLCState to, boolean isNew, Action action) {
    writeState(from, to, isNew);
  }

  // The next three are for TLC's graph of liveness, which is not written.

  @Override
  public void writeState(TLCState from, TLCState to, boolean isNew, Visualization style) {}

  @Override
  public void writeState(
      TLCState from, TLCState to, BitVector checks, int at, int length, boolean isNew) {}

  @Override
  public void writeState(
      TLCState from,
      TLCState to,
      BitVector checks,
      int at,
      int length,
      boolean isNew,
      Visualization style) {}

  @Override
  public boolean isDot() {
    return false;
  }

  @Override
  public String getDumpFileName() {
    return "";
  }

  @Override
  public void snapshot() {}

  @Override
  public void close() {}

  private int number(TLCState state) {
    return states.computeIfAbsent(
        state.fingerPrint(),
        _ -> {
          UniqueString[] names =
              Stream.of(state.getVars()).map(v -> v.getName()).toArray(UniqueString[]::new);
          writeFields(
              Tag.STATE,
              names,
              Stream.of(names).map(name -> (Value) state.lookup(name)).toArray(Value[]::new));
          return states.size();
        });
  }

  private int number(Value value) {
    String text = value.toString();
    Integer known = values.get(text);
    if (known != null) {
      return known;
    }
    if (text.startsWith("<<") && value.toTuple() instanceof TupleValue sequence) {
      writeItems(Tag.SEQUENCE, sequence.elems);
    } else if (text.startsWith("{") && value.toSetEnum() instanceof SetEnumValue set) {
      writeItems(Tag.SET, set.elems.toArray());
    } else if (value.toRcd() instanceof RecordValue record) {
      writeFields(Tag.RECORD, record.names, record.values);
    } else {
      writeAtom(text);
    }
    values.put(text, values.size());
    return values.size() - 1;
  }

  private void writeItems(Tag tag, Value[] items) {
    write(
        tag,
        IntStream.concat(IntStream.of(items.length), Stream.of(items).mapToInt(this::number))
            .toArray());
  }

  private void writeFields(Tag tag, UniqueString[] names, Value[] fields) {
    int[] numbers = new int[1 + 2 * names.length];
    numbers[0] = names.length;
    for (int i = 0; i < names.length; i++) {
      numbers[1 + 2 * i] = number(new StringValue(names[i]));
      numbers[2 + 2 * i] = number(fields[i]);
    }
    write(tag, numbers);
  }

  private void writeAtom(String text) {
    try {
      out.write(Tag.ATOM.ordinal());
      out.writeUTF(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(Tag tag, int... numbers) {
    try {
      out.write(tag.ordinal());
      for (int number : numbers) {
        out.writeInt(number);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
