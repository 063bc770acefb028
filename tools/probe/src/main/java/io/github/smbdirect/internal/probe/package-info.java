/** Conformance cases that are run against a listener or an initiator. */
@NullMarked
package io.github.smbdirect.internal.probe;

import org.jspecify.annotations.NullMarked;
