package io.github.smbdirect.internal.evidence.log;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Finds in one pass over a text which of many patterns are worth trying, by a word of each. */
final class Keywords<T> {
  /** Five bits from each of three characters. */
  private static final int SLOTS = 1 << 15;

  private final List<T> items;
  private final String[] words;

  /** The words are chained by their first three characters. Each chain ends with -1. */
  private final int[] first = new int[SLOTS];

  private final int[] next;

  /** The words that are too short for a chain are looked for one by one. */
  private final BitSet tooShort = new BitSet();

  Keywords(List<T> items, Function<T, String> keyword) {
    this.items = items;
    words = items.stream().map(keyword).toArray(String[]::new);
    next = new int[words.length];
    Arrays.fill(first, -1);
    for (int i = 0; i < words.length; i++) {
      if (words[i].length() < 3) {
        tooShort.set(i);
      } else {
        int slot = roll(roll(words[i].charAt(0), words[i].charAt(1)), words[i].charAt(2));
        next[i] = first[slot];
        first[slot] = i;
      }
    }
  }

  /** Returns the items whose words are in the text, in the items' order. */
  List<T> in(String text) {
    var found = new BitSet(words.length);
    for (int i = tooShort.nextSetBit(0); i >= 0; i = tooShort.nextSetBit(i + 1)) {
      found.set(i, text.contains(words[i]));
    }
    int slot = 0;
    for (int at = 0; at < text.length(); at++) {
      slot = roll(slot, text.charAt(at));
      for (int i = first[slot]; i >= 0; i = next[i]) {
        if (text.startsWith(words[i], at - 2)) {
          found.set(i);
        }
      }
    }
    List<T> chosen = new ArrayList<>();
    for (int i = found.nextSetBit(0); i >= 0; i = found.nextSetBit(i + 1)) {
      chosen.add(items.get(i));
    }
    return chosen;
  }

  private static int roll(int slot, char c) {
    return ((slot << 5) ^ c) & (SLOTS - 1);
  }
}
