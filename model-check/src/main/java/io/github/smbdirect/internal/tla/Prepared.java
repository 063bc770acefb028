package io.github.smbdirect.internal.tla;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Remembers what was prepared for an operator, by the layouts of its arguments. */
final class Prepared<T> {
  private record Entry<T>(Layout[] layouts, T value, @Nullable Entry<T> next) {
    @SuppressWarnings("ReferenceEquality") // Equal layouts are the same object.
    boolean fits(Fields[] arguments) {
      boolean same = layouts.length == arguments.length;
      for (int i = 0; same && i < layouts.length; i++) {
        same = layouts[i] == arguments[i].layout;
      }
      return same;
    }
  }

  private final BiFunction<String, List<Layout>, T> prepare;

  /** By operator, and then by the layout of the last argument, which is the step. */
  private final Map<String, @Nullable Entry<T>[]> entries = new HashMap<>();

  Prepared(BiFunction<String, List<Layout>, T> prepare) {
    this.prepare = prepare;
  }

  T get(String operator, Fields[] arguments) {
    @Nullable Entry<T>[] byStep = entries.get(operator);
    int last = arguments[arguments.length - 1].layout.number;
    Entry<T> first = byStep == null || last >= byStep.length ? null : byStep[last];
    for (Entry<T> entry = first; entry != null; entry = entry.next) {
      if (entry.fits(arguments)) {
        return entry.value;
      }
    }
    return add(operator, arguments, last);
  }

  @SuppressWarnings("unchecked") // An array cannot be made of a generic type.
  private T add(String operator, Fields[] arguments, int last) {
    Layout[] layouts = new Layout[arguments.length];
    Arrays.setAll(layouts, i -> arguments[i].layout);
    T value = prepare.apply(operator, List.of(layouts));
    @Nullable Entry<T>[] old = entries.getOrDefault(operator, (Entry<T>[]) new Entry<?>[0]);
    @Nullable Entry<T>[] byStep = Arrays.copyOf(old, Math.max(old.length, last + 1));
    byStep[last] = new Entry<>(layouts, value, byStep[last]);
    entries.put(operator, byStep);
    return value;
  }
}
