/**
 * Compiles the typed form to closures and bytecode. Not part of the public API.
 *
 * <p>A step's rules become closures over an array of integers, and after 2,000 runs one JVM method.
 * The closures save little time. They stay because they alone tell whether a failure behind an
 * unknown condition counts.
 */
@NullMarked
package io.github.smbdirect.internal.tla.compile;

import org.jspecify.annotations.NullMarked;
