/**
 * Reads kernel logs as people paste them. {@code EntrySplitter} cuts the text into entries, {@code
 * FormMatch} finds in them the lines that {@code line-forms.txt} describes, and {@code LineSorter}
 * hands each line to its connection.
 *
 * <p>A status that cannot follow its socket's last one is a finding, unless the text may be out of
 * order, another socket may have had the same address, or another CPU may have read the status
 * earlier. A line that comes on TCP too counts only in a log that has a line of RDMA. A patch, a
 * format string and a line that a sentence quotes are no events.
 */
@NullMarked
package io.github.smbdirect.internal.evidence.log;

import org.jspecify.annotations.NullMarked;
