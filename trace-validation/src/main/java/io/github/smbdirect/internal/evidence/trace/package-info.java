/** Reads traces in the format of docs/reference/trace-format.md. */
@NullMarked
package io.github.smbdirect.internal.evidence.trace;

import org.jspecify.annotations.NullMarked;
