package io.github.smbdirect.internal.evidence.trace;

import io.github.smbdirect.internal.tla.data.FieldType;
import io.github.smbdirect.internal.tla.data.Fields;
import io.github.smbdirect.internal.tla.data.Shape;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the records of one shape from a trace's objects. */
final class RecordReader {
  private static final int MAX_WORDS = 256;
  private static final int MAX_WORD_LENGTH = 64;

  private static final class Field {
    final JsonObject.Member member;
    final FieldType type;
    final int slot;

    /** The string that it had last, which has been counted. */
    @Nullable String word;

    Field(JsonObject.Member member, FieldType type, int slot) {
      this.member = member;
      this.type = type;
      this.slot = slot;
    }
  }

  private final Shape shape;
  private final JsonObject object;
  private final Set<String> words;
  private final Field[] fields;

  /** {@code words} holds the strings that the whole trace has used so far. */
  RecordReader(Shape shape, JsonObject object, String prefix, Set<String> words) {
    this.shape = shape;
    this.object = object;
    this.words = words;
    fields =
        shape.types().entrySet().stream()
            .map(field ->
                new Field(
                    object.get(prefix + field.getKey()),
                    field.getValue(),
                    shape.slot(field.getKey())))
            .toArray(Field[]::new);
  }

  /** Reads a record that has all its fields, none of them negative. */
  Fields read() throws DamagedTrace {
    return read(true, 0);
  }

  Fields read(boolean required, long min) throws DamagedTrace {
    Shape.Builder builder = shape.builder();
    for (Field field : fields) {
      if (required || field.member.present()) {
        set(builder, field, min);
      }
    }
    return builder.build();
  }

  /** Like {@link #read()}, but one field is not in the object. */
  Fields readGiven(String name, boolean value) throws DamagedTrace {
    Shape.Builder builder = shape.builder().set(shape.slot(name), value);
    for (Field field : fields) {
      if (field.slot != shape.slot(name)) {
        set(builder, field, 0);
      }
    }
    return builder.build();
  }

  private void set(Shape.Builder builder, Field field, long min) throws DamagedTrace {
    switch (field.type) {
      case BOOLEAN -> builder.set(field.slot, field.member.flag());
      case STRING -> builder.set(field.slot, word(field));
      case U16, U32, COUNT -> builder.set(field.slot, field.member.number(min, field.type.max()));
    }
  }

  /** The rule engines keep every string that they meet, so a trace may have only so many. */
  private String word(Field field) throws DamagedTrace {
    JsonObject.Member member = field.member;
    String word = member.text();
    if (word.equals(field.word)) {
      return word;
    }
    if (word.length() > MAX_WORD_LENGTH || (words.add(word) && words.size() > MAX_WORDS)) {
      throw new DamagedTrace(
          object.line(),
          "\"%s\" must be one of at most %d words of at most %d characters"
              .formatted(member.key(), MAX_WORDS, MAX_WORD_LENGTH));
    }
    field.word = word;
    return word;
  }
}
