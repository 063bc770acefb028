/**
 * Reads kernel logs as people paste them. {@code EntrySplitter} cuts the text into entries, {@code
 * FormMatch} finds in them the lines that {@code line-forms.txt} describes, and {@code LineSorter}
 * hands each line to its connection.
 */
@NullMarked
package io.github.smbdirect.internal.evidence.log;

import org.jspecify.annotations.NullMarked;
